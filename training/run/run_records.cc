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
      ledger_(folder.records(), folder.session()),
      earlier_(SurveyRunRecords(folder.path(), variant, recipe, folder.saved(),
                                [this](uint64_t index) { Seen(index) = true; })),
      writer_(folder.SessionRecordFile()),
      written_{earlier_.games, earlier_.positions},
      file_to_sync_(File::Open(writer_.path())),
      synced_games_(earlier_.games),
      totals_{earlier_.games, earlier_.positions} {
  // The games that a killed learner wrote and never synced must outlive a crash, for they will be
  // acknowledged as duplicates.
  for (const std::filesystem::path& file : earlier_.files) TrySync(file);
  ledger_.Add(earlier_.last_file, totals_.games, totals_.positions);
}

void RunRecords::ReadEarlierGames(
    int64_t positions, const std::stop_token& stop,
    const std::function<void(int64_t, const v1::Game&)>& visit) const {
  int64_t left = earlier_.positions_in_files;
  int64_t number = earlier_.games - earlier_.games_in_files;
  GameReader reader(earlier_.files);
  for (const v1::Game* game; !stop.stop_requested() && (game = reader.Next()) != nullptr;) {
    left -= game->actions_size();
    if (left < positions) visit(number, *game);
    ++number;
  }
}

std::vector<RunRecords::Fate> RunRecords::Add(const v1::GameBatch& batch, int64_t most_games) {
  // Fewer than would make the writer start a block by itself.
  constexpr int64_t kPositionsPerBlock = 2000;
  const std::lock_guard turn(write_mutex_);
  ThrowIfFailed();
  std::vector<Fate> fates;
  for (const v1::Game& game : batch.games()) {
    const Totals before = totals();
    fates.push_back(Seen(game.index())          ? Fate::kDuplicate
                    : before.games < most_games ? Fate::kAdded
                                                : Fate::kDeclined);
    if (fates.back() != Fate::kAdded) continue;
    Write([&] { writer_.Add(variant_.rules(), game); });
    Seen(game.index()) = true;
    const std::lock_guard lock(mutex_);
    totals_ = {before.games + 1, before.positions + game.actions_size()};
  }
  if (totals().positions - written_.positions >= kPositionsPerBlock) Flush();
  return fates;
}

void RunRecords::Write(const std::function<void()>& write) try {
  write();
} catch (const Error& error) {
  // Games that are not in the file now count as seen, so no more may be acknowledged.
  const std::lock_guard lock(mutex_);
  failure_ = error.what();
  totals_ = written_;
  throw;
}

int64_t RunRecords::Flush() {
  Write([&] { writer_.Flush(); });
  written_ = totals();
  return written_.games;
}

void RunRecords::MakeReadable(int64_t games) {
  const std::lock_guard turn(write_mutex_);
  ThrowIfFailed();
  if (written_.games < games) Flush();
}

void RunRecords::Sync() {
  const int64_t wanted = totals().games;
  const std::lock_guard turn(sync_mutex_);
  if (synced_games_ >= wanted) return;
  std::unique_lock writing(write_mutex_);
  const int64_t written = Flush();
  writing.unlock();
  SyncFile(written);
}

void RunRecords::SyncFile(int64_t written) {
  // After a failed sync the kernel may have dropped the pages, and a second would succeed.
  if (sync_failed_) ThrowIfFailed();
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
    SyncFile(Flush());
    RecordWriter next(folder_.SessionRecordFile(part_ + 1));
    file_to_sync_ = File::Open(next.path());
    writer_ = std::move(next);
    ++part_;
    const Totals now = totals();
    ledger_.Add(file, now.games, now.positions);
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

RunRecords::Totals RunRecords::SyncedTotals() {
  const Totals added = totals();
  Sync();
  // A failure takes back those that were not written.
  return std::ranges::min(added, totals(), {}, &Totals::games);
}

RunRecords::Totals RunRecords::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

}  // namespace alea
