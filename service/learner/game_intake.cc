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
// Each call costs the learner as much as training on a game does, so an older run has fewer.
constexpr int64_t kMostGamesPerCall = 16;

}  // namespace

class GameIntake::Reservation {
 public:
  Reservation(GameIntake& intake, const v1::GameBatch& batch) : intake_(intake) {
    for (const v1::Game& game : batch.games()) positions_ += game.actions_size();
    if (positions_ > kMostPositions) {
      throw InputError("a batch may hold {} positions, not {}", kMostPositions, positions_);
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
                       const Lineup& lineup, int64_t most_games, int threads)
    : variant_(variant),
      recipe_(recipe),
      lineup_(lineup),
      most_games_(most_games),
      threads_(threads),
      run_id_(folder.id()),
      first_index_(folder.session() * kSessionStride),
      records_(variant, folder, recipe),
      next_index_(first_index_) {}

v1::FetchWorkResponse GameIntake::NextGames(int count, bool is_local) {
  v1::FetchWorkResponse work;
  const int64_t so_far = totals().games;
  std::unique_lock lock(mutex_);
  has_workers_ = has_workers_ || !is_local;
  work.set_first_index(std::exchange(next_index_, next_index_ + count));
  Lineup::Stage stage = stage_;
  lock.unlock();
  stage.games = so_far;
  stage.boost = boost();
  lineup_.Fill(stage, count, is_local, work);
  return work;
}

void GameIntake::Expect(int64_t worker_threads) {
  const double fed = threads_ * recipe_.CoresFed(totals().games);
  const std::lock_guard lock(mutex_);
  pacer_.Expect(static_cast<double>(worker_threads), fed);
}

v1::FetchWorkResponse GameIntake::Assign(const v1::FetchWorkRequest& request, int workers,
                                         int games) {
  const int64_t so_far = totals().games;
  if (so_far >= most_games_) throw Busy("the run has all of its games");
  // A worker looks for a new model when it asks for games. Large calls either way, and keeping a
  // model, each make games at most a fiftieth of the run older.
  const int64_t per_call = std::clamp<int64_t>(so_far / 50 / workers, 1, kMostGamesPerCall);
  const int64_t threads = std::min<int64_t>(request.threads(), kMostThreads);
  if (games == 0) {
    games =
        std::max({std::min(recipe_.GamesBetweenModels(so_far) / 2, per_call), threads, int64_t{2}});
  }
  v1::FetchWorkResponse work = NextGames(games, /*is_local=*/false);
  *work.mutable_rules() = ToProto(variant_.rules());
  work.set_run_id(run_id_);
  work.set_upload_games(
      std::max(per_call, boost() > 2 ? std::min(threads / 2, kMostGamesPerCall) : 1));
  const int64_t bearable = std::max(in_flight() / 4, so_far * std::min(workers - 1, 20) / 1000);
  const std::lock_guard lock(mutex_);
  const auto behind = static_cast<uint64_t>(model_games_) - request.model_games();
  if (request.model_games() > 0 && std::cmp_less(behind, bearable))
    work.set_keep_model_seconds(3600);
  return work;
}

std::optional<v1::FetchWorkResponse> GameIntake::AssignLocal() {
  if (totals().games >= most_games_) return std::nullopt;
  return NextGames(1, /*is_local=*/true);
}

bool GameIntake::ReserveForRounds() {
  const std::lock_guard lock(mutex_);
  if (!has_workers_) next_index_ = std::max<uint64_t>(next_index_, first_index_ + kMostGames);
  return !has_workers_;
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
  if (!(request.cpu_seconds() >= 0) || request.cpu_seconds() > 1e9) {
    throw InputError("cpu_seconds must be from 0 to a billion");
  }
  const Reservation reservation(*this, batch);
  std::vector<PackedGame> packed;
  for (const v1::Game& game : batch.games()) {
    if (game.reason() == kRecordedReason || game.played_on() || game.actions().empty()) {
      throw InputError("game {} was not played to its end by the rules", game.index());
    }
    CheckAssigned(game);
    packed.push_back(Pack(game));
  }
  {
    const std::lock_guard lock(mutex_);
    has_workers_ = true;
    for (const v1::Game& game : batch.games()) {
      if (game.index() >= first_index_) pacer_.NoteArrival(next_index_ - game.index());
    }
  }
  Receipt receipt = Store(batch, packed);
  // Duplicates wait too, since their first copy may not be on disk yet.
  records_.Sync();
  records_.ThrowIfFailed();
  const std::lock_guard lock(mutex_);
  if (receipt.duplicates == 0) worker_cpu_seconds_ += request.cpu_seconds();
  return receipt;
}

void GameIntake::CheckAssigned(const v1::Game& game) const {
  const std::lock_guard lock(mutex_);
  if (game.index() >= next_index_ ||
      (game.index() >= first_index_ && game.seed() != lineup_.seed())) {
    throw InputError("game {} was never assigned by this run", game.index());
  }
}

PackedGame GameIntake::Pack(const v1::Game& game) const {
  return PackedGame(SamplesOf(variant_, game, recipe_.Lambda(boost())));
}

GameIntake::Receipt GameIntake::Store(const v1::GameBatch& batch, std::span<PackedGame> packed) {
  const std::vector<RunRecords::Fate> fates = records_.Add(batch, most_games_);
  Receipt receipt;
  for (int i = 0; i < batch.games_size(); ++i) {
    if (fates[i] == RunRecords::Fate::kDuplicate) ++receipt.duplicates;
    if (fates[i] == RunRecords::Fate::kDeclined) receipt.declined.push_back(batch.games(i).index());
    if (fates[i] != RunRecords::Fate::kAdded) continue;
    ++receipt.accepted.games;
    receipt.accepted.positions += std::ssize(packed[i]);
    Requeue(std::move(packed[i]));
  }
  return receipt;
}

void GameIntake::Requeue(PackedGame game) {
  const std::lock_guard lock(mutex_);
  queued_positions_ += game.size();
  queue_.push_back(std::move(game));
  arrived_.notify_one();
}

std::optional<GameIntake::Taken> GameIntake::Take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (patience.count() > 0) arrived_.wait_for(lock, patience, [&] { return !queue_.empty(); });
  records_.ThrowIfFailed();
  if (queue_.empty()) return std::nullopt;
  Taken taken = {std::move(queue_.front())};
  queue_.pop_front();
  queued_positions_ -= taken.game.size();
  // Alone, the learner's threads turn from playing to training instead.
  if (has_workers_) {
    pacer_.NoteTaken(std::ssize(queue_));
    taken.reuse_share = pacer_.ReuseShare(std::ssize(queue_));
  }
  return taken;
}

void GameIntake::SetModels(const ModelInfo& newest, std::string past_id) {
  const std::lock_guard lock(mutex_);
  stage_.model_id = newest.id;
  stage_.past_id = std::move(past_id);
  model_games_ = newest.games;
}

size_t GameIntake::queued_positions() const {
  const std::lock_guard lock(mutex_);
  return queued_positions_;
}

int64_t GameIntake::queued_games() const {
  const std::lock_guard lock(mutex_);
  return std::ssize(queue_);
}

int64_t GameIntake::in_flight() const {
  const std::lock_guard lock(mutex_);
  return pacer_.in_flight();
}

double GameIntake::boost() const {
  const std::lock_guard lock(mutex_);
  return has_workers_ ? pacer_.Boost(std::ssize(queue_)) : 1;
}

bool GameIntake::IsBehind() const {
  const std::lock_guard lock(mutex_);
  return has_workers_ && pacer_.IsBehind(std::ssize(queue_));
}

bool GameIntake::has_workers() const {
  const std::lock_guard lock(mutex_);
  return has_workers_;
}

double GameIntake::worker_cpu_seconds() const {
  const std::lock_guard lock(mutex_);
  return worker_cpu_seconds_;
}

}  // namespace alea
