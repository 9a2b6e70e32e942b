#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/util/stopwatch.h"

namespace alea {

// What a learner knows of one worker, since the learner started.
struct WorkerStatus {
  std::string name;
  int64_t games = 0;
  int64_t positions = 0;
  // Over about the last minute.
  double games_per_second = 0;
  double idle_seconds = 0;
};

// The name of the worker inside `alea learn`.
inline constexpr std::string_view kLocalWorkerName = "learner";

inline bool HasRemoteWorkers(const std::vector<WorkerStatus>& workers) {
  return workers.size() > 1 || (workers.size() == 1 && workers.front().name != kLocalWorkerName);
}

// The workers that have called in the last ten minutes. Thread-safe.
class WorkerRegistry {
 public:
  // Notes a call, and the games that it brought. True for a worker that was not known.
  bool Note(const std::string& name, int64_t games = 0, int64_t positions = 0);
  // Of a worker that is known.
  void NoteThreads(const std::string& name, int threads);

  // By name.
  std::vector<WorkerStatus> Workers() const;
  // How many have called in the last minute.
  int Active() const;
  int64_t Threads() const;

 private:
  struct Entry {
    int threads = 0;
    int64_t games = 0;
    int64_t positions = 0;
    // Its games as of its last call, each fading with its age.
    double recent_games = 0;
    double first_call = 0;
    double last_call = 0;
  };

  const Stopwatch clock_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace alea
