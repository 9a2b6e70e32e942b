#include "alea/training/run/run_records.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"

namespace alea {
namespace {

// A restart reads at least this far back, to know the games that workers may send again.
constexpr int64_t kRememberedPositions = 1'000'000;
constexpr uint64_t kMostFileBytes = uint64_t{64} << 20;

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

RunRecords::RunRecords(const Variant& variant, const RunFolder& folder, const Recipe& recipe)
    : variant_(variant),
      folder_(folder),
      recipe_(recipe),
      ledger_(folder.records()),
      settled_(ledger_.Settled(
          std::max(recipe.MostWindowPositions(ledger_.last().positions), kRememberedPositions))),
      earlier_files_(ledger_.FilesAfter(settled_)),
      writer_(folder.SessionRecordFile()),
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

void RunRecords::ReadEarlierGames(int64_t positions, const std::stop_token& stop,
                                  const std::function<void(const v1::Game&)>& visit) const {
  int64_t left = earlier_positions_;
  GameReader reader(earlier_files_);
  for (const v1::Game* game; !stop.stop_requested() && (game = reader.Next()) != nullptr;) {
    left -= game->actions_size();
    if (left < positions) visit(*game);
  }
}

std::vector<int> RunRecords::Add(const v1::GameBatch& batch) {
  const std::lock_guard turn(write_mutex_);
  ThrowIfFailed();
  std::vector<int> added;
  try {
    for (int i = 0; i < batch.games_size(); ++i) {
      if (Seen(batch.games(i).index())) continue;
      writer_.Add(variant_.rules(), batch.games(i));
      Seen(batch.games(i).index()) = true;
      added.push_back(i);
    }
    writer_.Flush();
  } catch (const Error& error) {
    // Games that are not in the file now count as seen, so no more may be acknowledged.
    NoteFailure(error);
    throw;
  }
  const std::lock_guard lock(mutex_);
  totals_.games += std::ssize(added);
  for (const int i : added) totals_.positions += batch.games(i).actions_size();
  return added;
}

void RunRecords::Sync() {
  const int64_t wanted = totals().games;
  const std::lock_guard turn(sync_mutex_);
  if (synced_games_ < wanted) SyncFile();
}

void RunRecords::SyncFile() {
  // After a failed sync the kernel may have dropped the pages, and a second would succeed.
  if (sync_failed_) ThrowIfFailed();
  const int64_t written = totals().games;
  try {
    file_to_sync_.Sync();
  } catch (const Error& error) {
    NoteFailure(error);
    sync_failed_ = true;
    throw;
  }
  synced_games_ = written;
}

void RunRecords::Tend() {
  const uint64_t kept = recipe_.keep_record_bytes;
  const uint64_t full = kept > 0 ? std::min(kept / 8, kMostFileBytes) : kMostFileBytes;
  const std::filesystem::path file = folder_.SessionRecordFile(part_);
  if (std::filesystem::file_size(file) >= full) {
    const std::scoped_lock turn(sync_mutex_, write_mutex_);
    ThrowIfFailed();
    SyncFile();
    RecordWriter next(folder_.SessionRecordFile(part_ + 1));
    file_to_sync_ = File::Open(next.path());
    writer_ = std::move(next);
    ++part_;
    TrySync(folder_.records());
    const Totals now = totals();
    ledger_.Add({file}, now.games, now.positions);
    pruned_ = false;
  }
  // Room is left for the file that is being written.
  if (kept > 0 && !std::exchange(pruned_, true)) ledger_.Prune(kept - full);
}

void RunRecords::NoteFailure(const Error& error) {
  const std::lock_guard lock(mutex_);
  failure_ = error.what();
}

void RunRecords::ThrowIfFailed() const {
  const std::lock_guard lock(mutex_);
  if (!failure_.empty()) throw Error("{}", failure_);
}

RunRecords::Totals RunRecords::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

}  // namespace alea
