#pragma once

// A learner's workers, in its last report.

#include <string>
#include <vector>

#include "alea/core/util/text.h"
#include "alea/service/server/worker_registry.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {

inline Json WorkersJson(const std::vector<WorkerStatus>& workers) {
  Json json = Json::array();
  for (const WorkerStatus& worker : workers) {
    json.push_back({{"name", worker.name},
                    {"games", worker.games},
                    {"positions", worker.positions},
                    {"games_per_second", Rounded(worker.games_per_second)}});
  }
  return json;
}

inline std::string WorkersTable(const std::vector<WorkerStatus>& workers) {
  std::vector<std::vector<std::string>> rows = {{"worker", "games", "games/s lately"}};
  for (const WorkerStatus& worker : workers) {
    rows.push_back(
        {worker.name, WithCommas(worker.games), fmt::format("{:.1f}", worker.games_per_second)});
  }
  return FormatTable(rows);
}

}  // namespace alea::cli
