#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "alea/service/learner/lineup.h"
#include "alea/service/learner/pacer.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/run/run_folder.h"
#include "alea/training/run/run_records.h"

namespace alea {

// The learner's side of self-play: it assigns games, and checks, stores and queues the finished
// ones, on the threads of those who bring them. Thread-safe.
class GameIntake {
 public:
  using Totals = RunRecords::Totals;

  struct Receipt {
    // Those that were new.
    Totals accepted;
    int64_t duplicates = 0;
    // The indices of those beyond the budget.
    std::vector<uint64_t> declined;
  };

  struct Taken {
    PackedGame game;
    // Of the recipe's reuse; see `Pacer`.
    double reuse_share = 1;
  };

  // A last resort, at about 600 MB: the pacer keeps the queue far shorter.
  static constexpr size_t kPositionsToRefuse = 2'000'000;
  // Of one upload.
  static constexpr size_t kMostPositions = 1'100'000;
  // Of a budget.
  static constexpr int64_t kMostGames = 400'000'000;
  // Of one worker.
  static constexpr int64_t kMostThreads = 1024;

  // The references must outlive it. The run ends at `most_games`, and the learner has `threads`.
  GameIntake(const Variant& variant, const RunFolder& folder, const Recipe& recipe,
             const Lineup& lineup, int64_t most_games = INT64_MAX, int threads = 1);

  // All workers together have this many threads that search by themselves.
  void Expect(int64_t worker_threads);
  // Assigns `games` or, with 0, as many as suit the run's age and the asker's threads. Leaves the
  // batch to the caller. Throws `Busy` once the run has its games.
  v1::FetchWorkResponse Assign(const v1::FetchWorkRequest& request, int workers = 1, int games = 0);
  // Returns once the games are on disk. Throws `InputError` for a bad batch, `OtherRun`, and `Busy`
  // while the queue is full.
  Receipt Submit(const v1::SubmitGamesRequest& request);

  // For the learner's own threads, which wait for no disk. Nothing once the run has its games.
  std::optional<v1::FetchWorkResponse> AssignLocal();
  PackedGame Pack(const v1::Game& game) const;
  Receipt Store(const v1::GameBatch& batch, std::span<PackedGame> packed);
  // Keeps the session's first `kMostGames` indices from being assigned, for a later session may go
  // on with its rounds. False if a worker has called.
  bool ReserveForRounds();
  // For a game that the records hold already.
  void Requeue(PackedGame game);

  // The oldest waiting game. If there is none, waits up to `patience`. Throws `Error` if games
  // could not be written.
  std::optional<Taken> Take(std::chrono::milliseconds patience);
  // For the games that are assigned from now on.
  void SetModels(const ModelInfo& newest, std::string past_id);

  Totals totals() const { return records_.totals(); }
  size_t queued_positions() const;
  int64_t queued_games() const;
  int64_t in_flight() const;
  double boost() const;
  // The workers' games queue up.
  bool IsBehind() const;
  // Whether any worker has called in this session, and the CPU time that they have reported.
  bool has_workers() const;
  double worker_cpu_seconds() const;
  // The first of this session.
  uint64_t first_index() const { return first_index_; }
  // The same for every session of the run.
  const std::string& run_id() const { return run_id_; }
  RunRecords& records() { return records_; }

 private:
  // Holds places in the queue while games are replayed.
  class Reservation;

  v1::FetchWorkResponse NextGames(int count, bool is_local);
  void CheckAssigned(const v1::Game& game) const;

  const Variant& variant_;
  const Recipe& recipe_;
  const Lineup& lineup_;
  const int64_t most_games_;
  const int threads_;
  const std::string run_id_;
  const uint64_t first_index_;
  RunRecords records_;

  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  uint64_t next_index_;
  Lineup::Stage stage_;
  int64_t model_games_ = 0;
  Pacer pacer_;
  bool has_workers_ = false;
  double worker_cpu_seconds_ = 0;
  std::deque<PackedGame> queue_;
  size_t queued_positions_ = 0;
  size_t reserved_positions_ = 0;
};

}  // namespace alea
