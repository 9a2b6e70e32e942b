#pragma once

#include <bitset>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <unordered_map>
#include <vector>

#include "alea/selfplay/records/record_writer.h"
#include "alea/training/recipe.h"
#include "alea/training/record_ledger.h"
#include "alea/training/run_folder.h"
#include "alea/training/samples.h"
#include "alea/v1/self_play_service.pb.h"

namespace alea {

// The learner's side of self-play: it assigns games, and checks, stores and queues the finished
// ones. Thread-safe.
class GameIntake {
 public:
  // Over the whole run.
  struct Totals {
    int64_t games = 0;
    int64_t positions = 0;
  };

  struct Receipt {
    // Those that were new.
    Totals accepted;
    int64_t duplicates = 0;
  };

  // With this many positions waiting for the learner, no more games are assigned. Those under way
  // are still taken, up to the second limit.
  static constexpr size_t kPositionsToPause = 50'000;
  static constexpr size_t kPositionsToRefuse = 200'000;

  // Reads the run's earlier records, so that no game counts twice. The references must outlive it.
  GameIntake(const Variant& variant, const RunFolder& folder, const Recipe& recipe, uint64_t seed);

  // Calls `visit` for the newest earlier games that hold about `positions` positions, oldest first.
  void ReadEarlierGames(int64_t positions, const std::stop_token& stop,
                        const std::function<void(Samples)>& visit) const;

  // Assigns `games`, or with 0 as many as suit the run's age. Leaves the fields about the model to
  // the caller. Throws `Busy` while enough games are waiting.
  v1::FetchWorkResponse Assign(int games = 0);
  // Returns once the games are on disk. Throws `InputError` for a bad batch, `OtherRun`, and `Busy`
  // while the queue is full.
  Receipt Submit(const v1::SubmitGamesRequest& request);

  // The oldest waiting games, a few at a time however many wait: so the learner sees the same
  // rhythm of games, steps and models from 200 workers as from one, and no game leaves the window
  // before its turn. If there is none, waits up to `patience`. Throws `Error` if games could not be
  // written.
  std::vector<Samples> Take(std::chrono::milliseconds patience);
  Totals totals() const;
  size_t queued_positions() const;
  // The same for every session of the run.
  const std::string& run_id() const { return run_id_; }
  // The damage in the earlier records.
  const std::vector<std::string>& warnings() const { return warnings_; }
  // Returns once all that was written before is on disk. Those who wait together share one sync.
  void Sync();
  // Goes on in a new record file if this one is full, and deletes the oldest that the recipe does
  // not keep. For one thread, after `ReadEarlierGames`.
  void TendRecords();

 private:
  static constexpr uint64_t kPageSize = 4096;

  std::bitset<kPageSize>::reference Seen(uint64_t index) {
    return seen_[index / kPageSize][index % kPageSize];
  }
  // Holds places in the queue while games are replayed.
  class Reservation;

  Receipt Store(const v1::GameBatch& batch, std::vector<Samples>& samples);

  const Variant& variant_;
  const Recipe& recipe_;
  const uint64_t seed_;
  const std::string run_id_;
  const RunFolder& folder_;
  RecordLedger ledger_;
  // The games up to here are counted without being read.
  const RecordLedger::Mark settled_;
  const std::vector<std::filesystem::path> earlier_files_;
  int part_ = 0;
  bool pruned_ = false;
  int64_t earlier_positions_ = 0;
  std::vector<std::string> warnings_;
  const uint64_t first_index_;

  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  RecordWriter writer_;
  std::string write_failure_;
  uint64_t next_index_;
  std::unordered_map<uint64_t, std::bitset<kPageSize>> seen_;
  Totals totals_;
  std::deque<Samples> queue_;
  size_t queued_positions_ = 0;
  size_t reserved_positions_ = 0;

  // Taken before `mutex_`. The writer's file is open a second time, to sync it while others write.
  std::mutex sync_mutex_;
  File file_to_sync_;
  int64_t synced_games_ = 0;
  bool sync_failed_ = false;
};

}  // namespace alea
