#pragma once

#include <algorithm>
#include <mutex>
#include <random>

#include "alea/core/dice/rng.h"
#include "alea/core/util/stopwatch.h"

namespace alea {

// When to call again after a failure: soon at first, and at least once a second. The pauses are
// uneven, so that many clients do not return together. Thread-safe.
class Backoff {
 public:
  void Fail() {
    const std::lock_guard lock(mutex_);
    longest_ = std::clamp(2 * longest_, kFirstSeconds, kLastSeconds);
    pause_ = longest_ * (1 + jitter_.Uniform()) / 2;
    since_failure_.Restart();
  }

  void Succeed() {
    const std::lock_guard lock(mutex_);
    longest_ = pause_ = 0;
  }

  // 0 when a call is due.
  double SecondsLeft() const {
    const std::lock_guard lock(mutex_);
    return std::max(0.0, pause_ - since_failure_.Seconds());
  }

 private:
  static constexpr double kFirstSeconds = 0.02;
  static constexpr double kLastSeconds = 1;

  mutable std::mutex mutex_;
  Rng jitter_{std::random_device()()};
  double longest_ = 0;
  double pause_ = 0;
  Stopwatch since_failure_;
};

}  // namespace alea
