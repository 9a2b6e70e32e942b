#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "alea/selfplay/match/estimate.h"
#include "alea/training/run/event_file.h"
#include "alea/training/run/run_folder.h"

namespace alea {

// A point in a run, counted from its very start.
struct Moment {
  int64_t steps = 0;
  int64_t games = 0;
  int64_t positions = 0;
  double seconds = 0;
  // Of the learner and its workers.
  double cpu_seconds = 0;
};

struct Metric {
  // TensorBoard shows it as "group/name".
  std::string_view group;
  std::string_view name;
  double value = 0;
};

struct Strength {
  std::string opponent;
  int64_t games = 0;
  Estimate score;
};

// A run's metrics, as JSON Lines and as TensorBoard events. Failures to write throw `Error`.
class MetricsLog {
 public:
  // Drops what was written after the checkpoint, since the run goes back to it.
  MetricsLog(const RunFolder& folder, const Checkpoint& resumed);

  void Write(const Moment& moment, std::span<const Metric> metrics);
  void Write(const Moment& moment, const Strength& strength);

  // For `Checkpoint::metrics_bytes`.
  uint64_t bytes() const { return bytes_; }

 private:
  void WriteLine(const std::string& json);

  File lines_;
  uint64_t bytes_;
  EventFile events_;
};

}  // namespace alea
