#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <unordered_map>
#include <vector>

#include "alea/selfplay/records/record_writer.h"
#include "alea/training/run/recipe.h"
#include "alea/training/run/record_ledger.h"
#include "alea/training/run/record_survey.h"
#include "alea/training/run/run_folder.h"

namespace alea {

// A run's games on disk, each once. After a failure to write it takes no more, and the next session
// goes on from what the files hold. Thread-safe.
class RunRecords {
 public:
  struct Totals {
    int64_t games = 0;
    int64_t positions = 0;
  };

  enum class Fate : uint8_t { kAdded, kDuplicate, kDeclined };

  // Reads the earlier records, so that no game counts twice. The references must outlive it.
  RunRecords(const Variant& variant, const RunFolder& folder, const Recipe& recipe);

  // Calls `visit` for the newest earlier games that hold about `positions` positions, oldest first,
  // each with its number in the run.
  void ReadEarlierGames(int64_t positions, const std::stop_token& stop,
                        const std::function<void(int64_t, const v1::Game&)>& visit) const;

  // Takes the games whose indices are new, while the run has fewer than `most_games`. They are
  // written with others, at the latest by `Sync`.
  std::vector<Fate> Add(const v1::GameBatch& batch, int64_t most_games = INT64_MAX);
  // Returns once all that was added before is on disk. Those who wait together share one sync.
  void Sync();
  // Puts the run's first `games` into its files, if they are not there yet.
  void MakeReadable(int64_t games);
  // Goes on in a new file if this one is full, and deletes the oldest that the recipe does not
  // keep. For one thread, after `ReadEarlierGames`.
  void Tend();
  // Throws the `Error` of an `Add` or a `Sync` that failed, on whichever thread.
  void ThrowIfFailed() const;

  // Over the whole run.
  Totals totals() const;
  // Syncs, and returns no more than is then on disk.
  Totals SyncedTotals();
  const RuleSet& rules() const { return variant_.rules(); }
  // Only `Tend` changes it.
  const RecordLedger& ledger() const { return ledger_; }
  // What is missing or damaged in the earlier records.
  const std::vector<std::string>& warnings() const { return earlier_.warnings; }

 private:
  static constexpr uint64_t kPageSize = 4096;

  std::bitset<kPageSize>::reference Seen(uint64_t index) {
    return seen_[index / kPageSize][index % kPageSize];
  }
  // These two need `write_mutex_`. The second returns how many games the run then has.
  void Write(const std::function<void()>& write);
  int64_t Flush();
  // Needs `sync_mutex_`.
  void SyncFile(int64_t written);
  void NoteFailure(const Error& error);

  const Variant& variant_;
  const RunFolder& folder_;
  const Recipe& recipe_;
  RecordLedger ledger_;
  // Guarded by `write_mutex_`.
  std::unordered_map<uint64_t, std::bitset<kPageSize>> seen_;
  const RecordSurvey earlier_;
  int part_ = 0;
  bool pruned_ = false;

  // The locks are taken in the order `sync_mutex_`, `write_mutex_`, `mutex_`.
  std::mutex write_mutex_;
  RecordWriter writer_;
  // As of the last flush.
  Totals written_;

  // The writer's file is open a second time, to sync it while others write.
  std::mutex sync_mutex_;
  File file_to_sync_;
  int64_t synced_games_ = 0;
  bool sync_failed_ = false;

  mutable std::mutex mutex_;
  Totals totals_;
  std::string failure_;
};

}  // namespace alea
