#include "alea/service/learner/game_intake.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

// Each session numbers its games from a multiple of this, so a restart repeats no seed.
constexpr uint64_t kSessionStride = 1'000'000'000;
constexpr int64_t kMaxGamesAssigned = 16;
// One `Take` replaces at most about this part of the window.
constexpr size_t kTakesPerWindow = 8;

}  // namespace

class GameIntake::Reservation {
 public:
  Reservation(GameIntake& intake, const v1::GameBatch& batch) : intake_(intake) {
    for (const v1::Game& game : batch.games()) positions_ += game.actions_size();
    if (positions_ > kPositionsToRefuse) {
      throw InputError("a batch may hold {} positions, not {}", kPositionsToRefuse, positions_);
    }
    const std::lock_guard lock(intake_.mutex_);
    if (intake_.queued_positions_ + intake_.reserved_positions_ + positions_ > kPositionsToRefuse) {
      throw Busy("the learner is behind; send again soon");
    }
    intake_.reserved_positions_ += positions_;
  }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() {
    const std::lock_guard lock(intake_.mutex_);
    intake_.reserved_positions_ -= positions_;
  }

 private:
  GameIntake& intake_;
  size_t positions_ = 0;
};

GameIntake::GameIntake(const Variant& variant, const RunFolder& folder, const Recipe& recipe,
                       uint64_t seed)
    : variant_(variant),
      recipe_(recipe),
      seed_(seed),
      run_id_(folder.id()),
      first_index_(folder.session() * kSessionStride),
      records_(variant, folder, recipe),
      next_index_(first_index_) {}

v1::FetchWorkResponse GameIntake::Assign(int games) {
  const int64_t so_far = totals().games;
  if (games == 0) games = std::min(recipe_.GamesBetweenModels(so_far) / 2, kMaxGamesAssigned);
  v1::FetchWorkResponse work;
  {
    const std::lock_guard lock(mutex_);
    if (queued_positions_ >= kPositionsToPause) throw Busy("the learner has enough games for now");
    work.set_first_index(std::exchange(next_index_, next_index_ + games));
  }
  *work.mutable_rules() = ToProto(variant_.rules());
  work.set_run_id(run_id_);
  work.set_seed(seed_);
  for (int i = 0; i < games; ++i) {
    work.add_starts(StartOf(variant_, seed_, work.first_index() + i)->Text());
  }
  v1::SelfPlaySearch& search = *work.mutable_search();
  search.set_sims(recipe_.Sims(so_far));
  search.set_considered(recipe_.considered);
  search.set_scale(recipe_.scale);
  search.set_exploration(recipe_.exploration);
  return work;
}

GameIntake::Receipt GameIntake::Submit(const v1::SubmitGamesRequest& request) {
  if (!request.run_id().empty() && request.run_id() != run_id_) {
    throw OtherRun("the games are of run {}, and this is run {}", Quoted(request.run_id()),
                   Quoted(run_id_));
  }
  const v1::GameBatch& batch = request.batch();
  if (batch.rules().toml() != variant_.rules().toml) {
    throw InputError("the games are of {}, under other rules than this run's",
                     Quoted(batch.rules().name()));
  }
  const Totals accepted = Store(batch);
  // Duplicates wait too, since their first copy may not be on disk yet.
  records_.Sync();
  return {accepted, batch.games_size() - accepted.games};
}

void GameIntake::CheckAssigned(const v1::Game& game) const {
  const std::lock_guard lock(mutex_);
  if (game.index() >= next_index_ || (game.index() >= first_index_ && game.seed() != seed_)) {
    throw InputError("game {} was never assigned by this run", game.index());
  }
}

GameIntake::Totals GameIntake::Store(const v1::GameBatch& batch) {
  const Reservation reservation(*this, batch);
  std::vector<Samples> samples;
  for (const v1::Game& game : batch.games()) {
    if (game.reason() == kRecordedReason || game.played_on() || game.actions().empty()) {
      throw InputError("game {} was not played to its end by the rules", game.index());
    }
    CheckAssigned(game);
    samples.push_back(SamplesOf(variant_, game, static_cast<float>(recipe_.lambda)));
  }
  const std::vector<int> added = records_.Add(batch);
  Totals accepted{.games = std::ssize(added)};
  const std::lock_guard lock(mutex_);
  for (const int i : added) {
    accepted.positions += std::ssize(samples[i]);
    queue_.push_back(std::move(samples[i]));
  }
  queued_positions_ += accepted.positions;
  arrived_.notify_one();
  return accepted;
}

std::vector<Samples> GameIntake::Take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (patience.count() > 0) arrived_.wait_for(lock, patience, [&] { return !queue_.empty(); });
  records_.ThrowIfFailed();
  const Totals so_far = totals();
  const int64_t most_games = recipe_.GamesBetweenModels(so_far.games);
  const size_t most_positions = recipe_.WindowPositions(so_far.positions) / kTakesPerWindow;
  std::vector<Samples> games;
  size_t positions = 0;
  while (!queue_.empty() && std::ssize(games) < most_games && positions <= most_positions) {
    positions += queue_.front().size();
    games.push_back(std::move(queue_.front()));
    queue_.pop_front();
  }
  queued_positions_ -= positions;
  return games;
}

size_t GameIntake::queued_positions() const {
  const std::lock_guard lock(mutex_);
  return queued_positions_;
}

}  // namespace alea
