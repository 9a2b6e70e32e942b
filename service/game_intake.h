#pragma once

#include <bitset>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <unordered_map>
#include <vector>

#include "alea/selfplay/records/record_writer.h"
#include "alea/training/recipe.h"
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

  // Reads the run's earlier records, so that no game counts twice. The references must outlive it.
  GameIntake(const Variant& variant, const RunFolder& folder, const Recipe& recipe, uint64_t seed);

  // Calls `visit` for the newest earlier games that hold about `positions` positions, oldest first.
  void ReadEarlierGames(int64_t positions, const std::stop_token& stop,
                        const std::function<void(Samples)>& visit) const;

  // Leaves the model's id to the caller.
  v1::FetchWorkResponse Assign();
  // Throws `InputError` for a bad batch, and `Busy` while the queue is full.
  v1::SubmitGamesResponse Submit(const v1::GameBatch& batch);

  // Empties the queue. If it is empty already, waits up to `patience` for a game. Throws `Error`
  // if games could not be written.
  std::vector<Samples> Take(std::chrono::milliseconds patience);
  Totals totals() const;
  // The damage in the earlier records.
  const std::vector<std::string>& warnings() const { return warnings_; }
  void Sync();

 private:
  static constexpr uint64_t kPageSize = 4096;

  std::bitset<kPageSize>::reference Seen(uint64_t index) {
    return seen_[index / kPageSize][index % kPageSize];
  }
  void CheckRoom() const;

  const Variant& variant_;
  const Recipe& recipe_;
  const uint64_t seed_;
  const std::vector<std::filesystem::path> earlier_files_;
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
  std::vector<Samples> queue_;
  size_t queued_positions_ = 0;
};

}  // namespace alea
