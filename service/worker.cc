#include "alea/service/worker.h"

#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include "alea/core/rules/load_variant.h"
#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/play/series.h"
#include "alea/service/call_errors.h"

namespace alea {

using std::chrono::milliseconds;

constexpr milliseconds kRetryPause(100);

Worker::Worker(const Address& server, std::string name, std::stop_token stop)
    : name_(std::move(name)), stop_(std::move(stop)), fetcher_(server, stop_), sender_(server) {}

Worker::Equipment Worker::EquipFor(const v1::FetchWorkResponse& work) {
  const std::lock_guard lock(mutex_);
  if (!equipment_.variant || equipment_.toml != work.rules().toml()) {
    equipment_ = {work.rules().toml(), LoadStoredVariant(work.rules().toml(), "the server's work")};
  }
  if (!equipment_.net || equipment_.net->info().id != work.model_id()) {
    equipment_.net = std::make_shared<SparseNet>(fetcher_.FetchModel());
  }
  return equipment_;
}

void Worker::Play(const v1::FetchWorkResponse& work, Outbox& outbox) {
  const Equipment equipment = EquipFor(work);
  const v1::SelfPlaySearch& search = work.search();
  const AgentSpec agent =
      ParseAgent(fmt::format("mcts:sims={},considered={},scale={},exploration={}", search.sims(),
                             search.considered(), search.scale(), search.exploration()),
                 *equipment.variant, {.default_net = equipment.net});
  const auto fixture = [&](uint64_t n) {
    return Fixture{.seed = work.seed(),
                   .index = work.first_index() + n,
                   .start = work.starts(static_cast<int>(n))};
  };
  outbox.set_worker(name_);
  v1::GameBatch& batch = *outbox.mutable_batch();
  *batch.mutable_rules() = work.rules();
  PlaySeries({*equipment.variant, agent, agent, static_cast<uint64_t>(work.starts_size()), fixture},
             stop_, [&](PlayedGame game) { *batch.add_games() = std::move(game.record); });
}

bool Worker::Step(Outbox& outbox) {
  try {
    if (outbox.batch().games().empty()) {
      v1::FetchWorkRequest request;
      request.set_worker(name_);
      Play(fetcher_.FetchWork(request), outbox);
    }
    if (!outbox.batch().games().empty()) sender_.SubmitGames(outbox);
  } catch (const Busy&) {
    return false;
  } catch (const Unreachable&) {
    if (stop_.stop_requested()) return false;
    throw;
  }
  for (const v1::Game& game : outbox.batch().games()) plies_ += game.actions_size();
  games_ += outbox.batch().games_size();
  outbox.Clear();
  return true;
}

void Worker::TryStep(Outbox& outbox) {
  try {
    Step(outbox);
  } catch (const Unreachable&) {
    std::this_thread::sleep_for(kRetryPause);
  }
}

void Worker::Run(double patience_seconds, const OutageReport& report,
                 const std::function<void()>& after_step) {
  Outbox outbox;
  std::optional<Stopwatch> outage;
  while (!stop_.stop_requested()) {
    try {
      if (!Step(outbox)) std::this_thread::sleep_for(milliseconds(20));
      outage.reset();
      if (after_step) after_step();
    } catch (const Unreachable& error) {
      if (!outage && report) report(error.what());
      if (!outage) outage.emplace();
      if (outage->Seconds() >= patience_seconds) throw;
      std::this_thread::sleep_for(kRetryPause);
    }
  }
}

}  // namespace alea
