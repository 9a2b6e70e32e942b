#pragma once

#include <cstdint>
#include <stop_token>

#include "alea/service/learner/learner.h"
#include "alea/training/run/metrics_log.h"
#include "alea/training/run/strength_probe.h"

namespace alea {

// Measures a learner and writes its metrics, on the learner's thread. Times are over the whole run.
class RunMonitor {
 public:
  // The references must outlive it.
  RunMonitor(const RunFolder& folder, const Recipe& recipe, Learner& learner, StrengthProbe& probe);

  // Writes a line of progress if one is due, and lets the probe use the time that it has earned.
  void Work(const RunClock& clock, const std::stop_token& stop);
  // Covers the time since the last line.
  void WriteProgress(const RunClock& clock);

  bool HasNews() const { return learner_.steps() > written_.steps; }
  uint64_t bytes_written() const { return log_.bytes(); }

 private:
  Moment Now(const RunClock& clock) const;

  const Recipe& recipe_;
  Learner& learner_;
  StrengthProbe& probe_;
  MetricsLog log_;
  Moment written_;
  // When the probe took its model.
  Moment probed_;
};

}  // namespace alea
