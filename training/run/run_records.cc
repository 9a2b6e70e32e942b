#include "alea/training/run/run_records.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/selfplay/records/record_reader.h"

namespace alea {
namespace {

constexpr uint64_t kMostFileBytes = uint64_t{64} << 20;

// Earlier records may be read-only.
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
      earlier_(SurveyRunRecords(folder.path(), variant, recipe, folder.saved(),
                                [this](uint64_t index) { Seen(index) = true; })),
      writer_(folder.SessionRecordFile()),
      file_to_sync_(File::Open(writer_.path())),
      synced_games_(earlier_.games),
      totals_{earlier_.games, earlier_.positions} {
  // The games that a killed learner wrote and never synced must outlive a crash, for they will be
  // acknowledged as duplicates.
  for (const std::filesystem::path& file : earlier_.files) TrySync(file);
  ledger_.Add({earlier_.last_file}, totals_.games, totals_.positions);
}

void RunRecords::ReadEarlierGames(int64_t positions, const std::stop_token& stop,
                                  const std::function<void(const v1::Game&)>& visit) const {
  int64_t left = earlier_.positions_in_files;
  GameReader reader(earlier_.files);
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
