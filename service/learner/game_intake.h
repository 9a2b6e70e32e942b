#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "alea/training/run/recipe.h"
#include "alea/training/run/run_folder.h"
#include "alea/training/run/run_records.h"
#include "alea/training/targets/samples.h"
#include "alea/v1/self_play_service.pb.h"

namespace alea {

// The learner's side of self-play: it assigns games, and checks, stores and queues the finished
// ones. Thread-safe.
class GameIntake {
 public:
  using Totals = RunRecords::Totals;

  struct Receipt {
    // Those that were new.
    Totals accepted;
    int64_t duplicates = 0;
  };

  // With this many positions waiting for the learner, no more games are assigned. Those under way
  // are still taken, up to the second limit.
  static constexpr size_t kPositionsToPause = 50'000;
  static constexpr size_t kPositionsToRefuse = 200'000;

  // The references must outlive it.
  GameIntake(const Variant& variant, const RunFolder& folder, const Recipe& recipe, uint64_t seed);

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

  Totals totals() const { return records_.totals(); }
  size_t queued_positions() const;
  // The same for every session of the run.
  const std::string& run_id() const { return run_id_; }
  RunRecords& records() { return records_; }

 private:
  // Holds places in the queue while games are replayed.
  class Reservation;

  void CheckAssigned(const v1::Game& game) const;
  // Returns those that were new.
  Totals Store(const v1::GameBatch& batch);

  const Variant& variant_;
  const Recipe& recipe_;
  const uint64_t seed_;
  const std::string run_id_;
  const uint64_t first_index_;
  RunRecords records_;

  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  uint64_t next_index_;
  std::deque<Samples> queue_;
  size_t queued_positions_ = 0;
  size_t reserved_positions_ = 0;
};

}  // namespace alea
