#include "alea/service/game_intake.h"

#include <algorithm>
#include <random>
#include <utility>

#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/service/call_errors.h"
#include "alea/training/targets.h"

namespace alea {
namespace {

// Each session numbers its games from a multiple of this, so a restart repeats no seed.
constexpr uint64_t kSessionStride = 1'000'000'000;
constexpr int64_t kMaxGamesAssigned = 16;
// A restart reads at least this far back, to know the games that workers may send again.
constexpr int64_t kRememberedPositions = 1'000'000;
constexpr uint64_t kMostFileBytes = uint64_t{64} << 20;
// One `Take` replaces at most about this part of the window.
constexpr size_t kTakesPerWindow = 8;

// Not derived from the seed, which two runs may share.
std::string RunIdIn(const std::filesystem::path& run) {
  const std::filesystem::path file = run / "id";
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    std::random_device random;
    WriteFileAtomically(file, fmt::format("{:08x}{:08x}\n", random(), random()));
  }
  return AsUtf8(Trim(ReadTextFile(file, 256)));
}

// Some file systems cannot sync a folder, and earlier records may be read-only.
bool TrySync(const std::filesystem::path& path) {
  try {
    File::Open(path).Sync();
    return true;
  } catch (const Error&) {
    return false;
  }
}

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
      run_id_(RunIdIn(folder.path())),
      folder_(folder),
      ledger_(folder.records()),
      settled_(ledger_.Settled(
          std::max(recipe.MostWindowPositions(ledger_.positions()), kRememberedPositions))),
      earlier_files_(ledger_.FilesAfter(settled_)),
      first_index_(folder.session() * kSessionStride),
      writer_(folder.SessionRecordFile()),
      next_index_(first_index_),
      file_to_sync_(File::Open(writer_.path())) {
  // The new file's name must outlive a crash too. So must the games that a killed learner wrote
  // and never synced, for they will be acknowledged as duplicates.
  TrySync(folder.records());
  TrySync(folder.path());
  for (const std::filesystem::path& file : earlier_files_) TrySync(file);
  GameReader reader(earlier_files_);
  while (const v1::Game* game = reader.Next()) {
    if (reader.variant()->rules().toml != variant.rules().toml) {
      throw InputError("{} holds games under other rules than its run's; move it out",
                       Quoted(reader.path().string()));
    }
    Seen(game->index()) = true;
    ++totals_.games;
    totals_.positions += game->actions_size();
  }
  earlier_positions_ = totals_.positions;
  totals_.games += settled_.games;
  totals_.positions += settled_.positions;
  ledger_.Add(earlier_files_, totals_.games, totals_.positions);
  synced_games_ = totals_.games;
  for (const Damage& damage : reader.damage()) warnings_.push_back(damage.Describe());
}

void GameIntake::ReadEarlierGames(int64_t positions, const std::stop_token& stop,
                                  const std::function<void(Samples)>& visit) const {
  int64_t left = earlier_positions_;
  GameReader reader(earlier_files_);
  for (const v1::Game* game; !stop.stop_requested() && (game = reader.Next()) != nullptr;) {
    left -= game->actions_size();
    if (left < positions) visit(SamplesOf(variant_, *game, static_cast<float>(recipe_.lambda)));
  }
}

v1::FetchWorkResponse GameIntake::Assign(int games) {
  v1::FetchWorkResponse work;
  {
    const std::lock_guard lock(mutex_);
    if (queued_positions_ >= kPositionsToPause) throw Busy("the learner has enough games for now");
    if (games == 0) {
      games = std::min(recipe_.GamesBetweenModels(totals_.games) / 2, kMaxGamesAssigned);
    }
    work.mutable_search()->set_sims(recipe_.Sims(totals_.games));
    work.set_first_index(std::exchange(next_index_, next_index_ + games));
  }
  *work.mutable_rules() = ToProto(variant_.rules());
  work.set_run_id(run_id_);
  work.set_seed(seed_);
  for (int i = 0; i < games; ++i) {
    work.add_starts(StartOf(variant_, seed_, work.first_index() + i)->Text());
  }
  v1::SelfPlaySearch& search = *work.mutable_search();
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
  Receipt receipt;
  {
    const Reservation reservation(*this, batch);
    std::vector<Samples> samples;
    for (const v1::Game& game : batch.games()) {
      if (game.reason() == kRecordedReason || game.played_on() || game.actions().empty()) {
        throw InputError("game {} was not played to its end by the rules", game.index());
      }
      samples.push_back(SamplesOf(variant_, game, static_cast<float>(recipe_.lambda)));
    }
    receipt = Store(batch, samples);
  }
  // Duplicates wait too, since their first copy may not be on disk yet.
  Sync();
  return receipt;
}

GameIntake::Receipt GameIntake::Store(const v1::GameBatch& batch, std::vector<Samples>& samples) {
  const std::lock_guard lock(mutex_);
  for (const v1::Game& game : batch.games()) {
    if (game.index() >= next_index_ || (game.index() >= first_index_ && game.seed() != seed_)) {
      throw InputError("game {} was never assigned by this run", game.index());
    }
  }
  if (!write_failure_.empty()) throw Error("{}", write_failure_);
  const Totals before = totals_;
  try {
    for (int i = 0; i < batch.games_size(); ++i) {
      if (Seen(batch.games(i).index())) continue;
      writer_.Add(variant_.rules(), batch.games(i));
      Seen(batch.games(i).index()) = true;
      ++totals_.games;
      totals_.positions += batch.games(i).actions_size();
      queued_positions_ += samples[i].size();
      queue_.push_back(std::move(samples[i]));
    }
    writer_.Flush();
  } catch (const Error& error) {
    // Nothing more is acknowledged, since the counts above may now be ahead of the disk.
    write_failure_ = error.what();
    throw;
  }
  arrived_.notify_one();
  const Totals accepted = {totals_.games - before.games, totals_.positions - before.positions};
  return {accepted, batch.games_size() - accepted.games};
}

std::vector<Samples> GameIntake::Take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (patience.count() > 0) arrived_.wait_for(lock, patience, [&] { return !queue_.empty(); });
  if (!write_failure_.empty()) throw Error("{}", write_failure_);
  const int64_t most_games = recipe_.GamesBetweenModels(totals_.games);
  const size_t most_positions = recipe_.WindowPositions(totals_.positions) / kTakesPerWindow;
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

GameIntake::Totals GameIntake::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

size_t GameIntake::queued_positions() const {
  const std::lock_guard lock(mutex_);
  return queued_positions_;
}

void GameIntake::Sync() {
  const int64_t wanted = totals().games;
  const std::lock_guard turn(sync_mutex_);
  if (synced_games_ >= wanted) return;
  std::unique_lock lock(mutex_);
  // After a failed sync the kernel may have dropped the pages, and a second would succeed.
  if (sync_failed_) throw Error("{}", write_failure_);
  const int64_t written = totals_.games;
  lock.unlock();
  try {
    file_to_sync_.Sync();
  } catch (const Error& error) {
    lock.lock();
    write_failure_ = error.what();
    sync_failed_ = true;
    throw;
  }
  synced_games_ = written;
}

void GameIntake::TendRecords() {
  const uint64_t kept = recipe_.keep_record_bytes;
  const uint64_t full = kept > 0 ? std::min(kept / 8, kMostFileBytes) : kMostFileBytes;
  const std::filesystem::path file = folder_.SessionRecordFile(part_);
  if (std::filesystem::file_size(file) >= full) {
    const std::scoped_lock lock(sync_mutex_, mutex_);
    if (!write_failure_.empty()) throw Error("{}", write_failure_);
    writer_.Sync();
    writer_ = RecordWriter(folder_.SessionRecordFile(++part_));
    file_to_sync_ = File::Open(writer_.path());
    TrySync(folder_.records());
    ledger_.Add({file}, totals_.games, totals_.positions);
    pruned_ = false;
  }
  // Room is left for the file that is being written.
  if (kept > 0 && !std::exchange(pruned_, true)) ledger_.Prune(kept - full);
}

}  // namespace alea
