#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace alea {

// About five round steps that cover `low` to `high`.
class Axis {
 public:
  Axis(double low, double high) {
    const double least_step = std::max(high - low, 0.01) / 5;
    step_ = std::pow(10, std::floor(std::log10(least_step)));
    step_ *= least_step <= step_       ? 1
             : least_step <= 2 * step_ ? 2
             : least_step <= 5 * step_ ? 5
                                       : 10;
    first_ = std::lround(std::floor(low / step_));
    steps_ = std::max(1L, std::lround(std::ceil(high / step_)) - first_);
  }

  int64_t steps() const { return steps_; }
  // For `tick` from 0 to `steps()`.
  double ValueAt(int64_t tick) const { return static_cast<double>(first_ + tick) * step_; }
  // From 0 at the first tick to 1 at the last.
  double ShareOf(double value) const {
    return (value / step_ - static_cast<double>(first_)) / static_cast<double>(steps_);
  }

 private:
  double step_;
  int64_t first_;
  int64_t steps_;
};

}  // namespace alea
