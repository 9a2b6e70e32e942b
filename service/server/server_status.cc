#include "alea/service/server/server_status.h"

#include "alea/service/learner/game_intake.h"
#include "alea/service/rpc/stop_after.h"

namespace alea {
namespace {

constexpr double kSecondsBetweenWorkerLogs = 60;

void AddLearnerReadings(const Backend& backend, const auto& add) {
  const GameIntake::Totals totals = backend.intake->totals();
  add("alea_games_total", "Games in the run's records", totals.games);
  add("alea_positions_total", "Their positions", totals.positions);
  add("alea_duplicate_games_total", "Games that were sent again", backend.duplicate_games.load());
  add("alea_submitted_bytes_total", "Bytes of acknowledged games", backend.submitted_bytes.load());
  add("alea_queued_positions", "Positions that wait for the learner",
      backend.intake->queued_positions());
  add("alea_search_boost", "What the search of new games is multiplied by",
      backend.intake->boost());
  add("alea_workers", "Workers that called in the last minute", backend.workers.Active());
  for (const WorkerStatus& worker : backend.workers.Workers()) {
    const Reading::Labels labels = {{"worker", worker.name}};
    add("alea_worker_games_total", "Games accepted from a worker", worker.games, labels);
    add("alea_worker_games_per_second", "A worker's recent rate", worker.games_per_second, labels);
  }
}

}  // namespace

std::vector<Reading> ReadingsOf(const Backend& backend) {
  std::vector<Reading> readings;
  const auto add = [&](std::string_view name, std::string_view help, auto value,
                       const Reading::Labels& labels = {}) {
    readings.push_back({name, help, static_cast<double>(value), labels});
  };
  add("alea_open_calls", "Calls under way", backend.admission.calls());
  add("alea_open_streams", "Endless streams under way", backend.admission.streams());
  add("alea_searches", "Searches under way", backend.analyst.gate().inside());
  add("alea_queued_searches", "Searches that wait", backend.analyst.gate().waiting());
  add("alea_sessions", "Agents that are kept for their games", backend.analyst.sessions().size());
  add("alea_evaluated_leaves_total", "Leaves evaluated", backend.evaluated_leaves.load());
  const Batcher::Totals merged = backend.batcher.totals();
  add("alea_merged_batches_total", "Batches for a libtorch model", merged.requests);
  add("alea_model_passes_total", "The passes that they were merged into", merged.passes);
  add("alea_queued_leaves", "Leaves that wait for a pass", merged.queued_leaves);
  add("alea_model_bytes_total", "Bytes of models sent", backend.model_bytes.load());
  if (const ModelRegistry::Entry model = backend.models.Newest()) {
    add("alea_model_steps", "The default model's training steps", model->info().steps);
  }
  if (backend.intake != nullptr) AddLearnerReadings(backend, add);
  return readings;
}

void LogWorkers(const Backend& backend, const std::stop_token& stop) {
  while (!WaitFor(stop, kSecondsBetweenWorkerLogs)) {
    const std::vector<WorkerStatus> workers = backend.workers.Workers();
    if (!HasRemoteWorkers(workers)) continue;
    for (const WorkerStatus& worker : workers) {
      backend.log.Info("worker", {{"worker", worker.name},
                                  {"games", worker.games},
                                  {"games_per_second", worker.games_per_second},
                                  {"idle_seconds", worker.idle_seconds}});
    }
  }
}

}  // namespace alea
