#include "alea/service/worker/worker.h"

#include <algorithm>
#include <utility>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/play/series.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/worker/batched_play.h"

namespace alea {
namespace {

// A refusal or two may come of a change of run. More mean that this worker cannot serve it.
constexpr int kMostRefusals = 3;
// Each parcel costs the learner a block of its records and a sync, so games may gather this long.
constexpr double kSecondsBetweenParcels = 0.025;
// A scheduler gives about five.
constexpr double kSecondsToFinish = 4;

AgentConfig AgentOf(const v1::SelfPlaySearch& search) {
  return AgentConfig(
      SearchAgentConfig(MctsOptions{.considered = static_cast<int>(search.considered()),
                                    .scale = static_cast<float>(search.scale()),
                                    .exploration = static_cast<float>(search.exploration())},
                        {.nodes = search.sims()}));
}

Fixture FixtureOf(const v1::FetchWorkResponse& work, uint64_t n) {
  return {.seed = work.seed(),
          .index = work.first_index() + n,
          .start = work.starts(static_cast<int>(n))};
}

}  // namespace

Worker::Worker(Endpoint server, WorkerOptions options, std::stop_token stop)
    : options_(std::move(options)), stop_(std::move(stop)), client_(std::move(server)) {
  sender_ = std::jthread([this](const std::stop_token& give_up) {
    try {
      SendUntil(give_up);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      send_failure_ = std::current_exception();
    }
    sender_ended_.request_stop();
  });
}

bool Worker::Attempt(Backoff& backoff, const std::function<void()>& call) {
  try {
    call();
    NoteContact();
    backoff.Succeed();
    return true;
  } catch (const Busy&) {
    NoteContact();
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    // A learner that fails, as with a full disk, is away as much as one that cannot be reached.
    const std::lock_guard lock(mutex_);
    if (!stop_.stop_requested()) {
      totals_.connected = false;
      if (!outage_) {
        outage_.emplace();
        options_.log.Warn("the learner is away; trying again",
                          {{"error", error.what()}, {"patience", options_.patience_seconds}});
      }
      if (outage_->Seconds() >= options_.patience_seconds) throw;
    }
  }
  backoff.Fail();
  return false;
}

void Worker::NoteContact() {
  const std::lock_guard lock(mutex_);
  if (outage_) options_.log.Info("the learner is back", {{"seconds", outage_->Seconds()}});
  outage_.reset();
  totals_.connected = true;
}

void Worker::Step(Desk& desk, double longest_pause) {
  RethrowSendFailure();
  if (desk.games_ && !desk.games_->IsIdle()) {
    if (desk.games_->WantsGames() && outbox_.WaitForRoom(0, stop_)) TakeWork(desk);
    if (const double pause = desk.evaluations_.SecondsLeft(); pause > 0) {
      WaitFor(stop_, std::min(pause, longest_pause));
    } else if (desk.games_) {
      AdvanceBatch(desk);
    }
  } else if (outbox_.WaitForRoom(longest_pause, stop_) && !TakeWork(desk)) {
    WaitFor(stop_, std::min(fetches_.SecondsLeft(), longest_pause));
  }
}

void Worker::Run(const std::function<void()>& after_step) {
  for (Desk desk; !stop_.stop_requested();) {
    Step(desk, 1);
    if (after_step) after_step();
  }
}

bool Worker::TakeWork(Desk& desk) {
  v1::FetchWorkResponse work;
  Equipment equipment;
  const auto fetch = [&] {
    v1::FetchWorkRequest request;
    request.set_worker(options_.name);
    work = client_.FetchWork(request, stop_);
    equipment = EquipFor(work);
  };
  if (fetches_.SecondsLeft() > 0 || !Attempt(fetches_, fetch)) return false;
  if (work.run_id() != desk.envelope_.run_id()) desk.games_.reset();
  work.batch_games() == 0 ? Play(work, equipment) : Seat(work, equipment, desk);
  return true;
}

Worker::Equipment Worker::EquipFor(const v1::FetchWorkResponse& work) {
  const std::lock_guard lock(equipment_mutex_);
  if (!equipment_.variant || equipment_.run_id != work.run_id()) {
    if (equipment_.variant) options_.log.Info("joined another run", {{"run", work.run_id()}});
    equipment_ = {work.run_id(), LoadStoredVariant(work.rules().toml(), "the server's work")};
  }
  const bool is_fresh = equipment_.net && (equipment_.net->info().id == work.model_id() ||
                                           since_model_.Seconds() < work.keep_model_seconds());
  if (work.batch_games() == 0 && !is_fresh) {
    const Model model = client_.FetchModel("", stop_);
    if (model.info.rules.toml != work.rules().toml() ||
        model.info.architecture != sparse::kArchitecture) {
      throw Unreachable("the server's model is not of the run that assigned the work");
    }
    equipment_.net = std::make_shared<SparseNet>(model);
    since_model_.Restart();
  }
  return equipment_;
}

v1::SubmitGamesRequest Worker::EnvelopeFor(const v1::FetchWorkResponse& work) const {
  v1::SubmitGamesRequest envelope;
  envelope.set_worker(options_.name);
  envelope.set_run_id(work.run_id());
  *envelope.mutable_batch()->mutable_rules() = work.rules();
  return envelope;
}

void Worker::Play(const v1::FetchWorkResponse& work, const Equipment& equipment) {
  const AgentSpec agent =
      MakeAgent(AgentOf(work.search()), *equipment.variant, {.default_net = equipment.net});
  v1::SubmitGamesRequest games = EnvelopeFor(work);
  PlaySeries({*equipment.variant, agent, agent, static_cast<uint64_t>(work.starts_size()),
              [&](uint64_t n) { return FixtureOf(work, n); }},
             stop_, [&](PlayedGame game) {
               *games.mutable_batch()->add_games() = std::move(game.record);
             });
  Post(std::move(games));
}

void Worker::Seat(const v1::FetchWorkResponse& work, const Equipment& equipment, Desk& desk) {
  if (!desk.games_) {
    // Each batch goes to the newest model, so a game may outlast several.
    const auto evaluate = [this](const LeafBatch& leaves, Predictions& predictions,
                                 const std::stop_token& stop) {
      client_.Evaluate(leaves, predictions, "", stop);
    };
    const size_t seats = options_.batch_games > 0
                             ? options_.batch_games
                             : std::min<size_t>(work.batch_games(), kMaxBatchGames);
    desk.games_ = std::make_shared<BatchedPlay>(equipment.variant, seats, evaluate, stop_);
    desk.envelope_ = EnvelopeFor(work);
  }
  const auto agent = desk.games_->AgentFor(AgentOf(work.search()), work.model_id());
  for (int n = 0; n < work.starts_size(); ++n) {
    desk.games_->Add({.fixture = FixtureOf(work, n), .agents = {agent, agent}});
  }
}

void Worker::AdvanceBatch(Desk& desk) {
  std::vector<v1::Game> finished;
  try {
    Attempt(desk.evaluations_, [&] { finished = desk.games_->Advance(); });
  } catch (const InputError&) {
    if (++desk.refusals_ == kMostRefusals) throw;
    desk.games_.reset();
  }
  if (finished.empty()) return;
  desk.refusals_ = 0;
  v1::SubmitGamesRequest games = desk.envelope_;
  for (v1::Game& game : finished) *games.mutable_batch()->add_games() = std::move(game);
  Post(std::move(games));
}

void Worker::Post(v1::SubmitGamesRequest games) {
  auto& list = *games.mutable_batch()->mutable_games();
  const std::lock_guard lock(mutex_);
  const int64_t room = options_.most_games - (posted_ - totals_.dropped);
  while (list.size() > room) list.RemoveLast();
  posted_ += list.size();
  outbox_.Add(std::move(games));
}

void Worker::SendUntil(const std::stop_token& stop) {
  Backoff backoff;
  int refusals = 0;
  while (const std::optional<v1::SubmitGamesRequest> parcel = outbox_.Next(stop)) {
    const Stopwatch stopwatch;
    const int64_t games = parcel->batch().games_size();
    try {
      while (!Attempt(backoff, [&] { client_.SubmitGames(*parcel, stop); })) {
        outbox_.Stall();
        if (WaitFor(stop, backoff.SecondsLeft())) return;
      }
      refusals = 0;
      for (const v1::Game& game : parcel->batch().games()) {
        options_.log.Write(Logger::Level::kDebug, "game acknowledged",
                           {{"index", static_cast<int64_t>(game.index())}});
      }
      const std::lock_guard lock(mutex_);
      totals_.games += games;
      for (const v1::Game& game : parcel->batch().games()) totals_.plies += game.actions_size();
    } catch (const InputError& error) {
      if (dynamic_cast<const OtherRun*>(&error) == nullptr && ++refusals == kMostRefusals) throw;
      options_.log.Warn("dropped games", {{"games", games}, {"error", error.what()}});
      const std::lock_guard lock(mutex_);
      totals_.dropped += games;
    }
    outbox_.Settle(games);
    if (outbox_.held() < Outbox::kMostGames / 2) {
      WaitFor(stop_, kSecondsBetweenParcels - stopwatch.Seconds());
    }
  }
}

void Worker::Finish() {
  outbox_.WaitUntilEmpty(kSecondsToFinish, sender_ended_.get_token());
  sender_ = {};
  RethrowSendFailure();
}

void Worker::RethrowSendFailure() const {
  const std::lock_guard lock(mutex_);
  if (send_failure_) std::rethrow_exception(send_failure_);
}

Worker::Totals Worker::totals() const {
  const std::lock_guard lock(mutex_);
  Totals totals = totals_;
  totals.held = outbox_.held();
  return totals;
}

}  // namespace alea
