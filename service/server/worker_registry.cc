#include "alea/service/server/worker_registry.h"

#include <algorithm>
#include <cmath>

namespace alea {
namespace {

constexpr double kRecentSeconds = 60;
constexpr double kForgetSeconds = 600;
// Any more share one entry, so that names cannot fill the memory or the metrics.
constexpr size_t kMaxNames = 4096;

double Fading(double seconds) { return std::exp(-seconds / kRecentSeconds); }

}  // namespace

bool WorkerRegistry::Note(const std::string& name, int64_t games, int64_t positions) {
  const std::lock_guard lock(mutex_);
  const double now = clock_.Seconds();
  const bool known = entries_.contains(name);
  if (!known) {
    std::erase_if(entries_,
                  [&](const auto& e) { return now - e.second.last_call > kForgetSeconds; });
  }
  const auto [place, is_new] = entries_.try_emplace(
      known || entries_.size() < kMaxNames ? name : "(others)", Entry{.first_call = now});
  Entry& entry = place->second;
  entry.games += games;
  entry.positions += positions;
  entry.recent_games =
      entry.recent_games * Fading(now - entry.last_call) + static_cast<double>(games);
  entry.last_call = now;
  return is_new;
}

void WorkerRegistry::NoteThreads(const std::string& name, int threads) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(name); found != entries_.end()) {
    found->second.threads = threads;
  }
}

int64_t WorkerRegistry::Threads() const {
  const std::lock_guard lock(mutex_);
  const double since = clock_.Seconds() - kForgetSeconds;
  int64_t threads = 0;
  for (const auto& [name, entry] : entries_) threads += entry.last_call > since ? entry.threads : 0;
  return threads;
}

std::vector<WorkerStatus> WorkerRegistry::Workers() const {
  const std::lock_guard lock(mutex_);
  const double now = clock_.Seconds();
  std::vector<WorkerStatus> workers;
  for (const auto& [name, entry] : entries_) {
    const double idle = now - entry.last_call;
    if (idle > kForgetSeconds) continue;
    // The worker's time, faded as its games are, so that a newcomer's rate is not too low.
    const double seconds = std::max(0.01, kRecentSeconds * (1 - Fading(now - entry.first_call)));
    workers.push_back(
        {name, entry.games, entry.positions, entry.recent_games * Fading(idle) / seconds, idle});
  }
  return workers;
}

int WorkerRegistry::Active() const {
  const std::lock_guard lock(mutex_);
  const double since = clock_.Seconds() - kRecentSeconds;
  return static_cast<int>(
      std::ranges::count_if(entries_, [&](const auto& e) { return e.second.last_call > since; }));
}

}  // namespace alea
