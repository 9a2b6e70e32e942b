#pragma once

#include <chrono>
#include <functional>
#include <limits>

namespace alea {

// Whoever waits for an answer, as the code behind the gRPC layer sees them.
struct Caller {
  // How often those who wait look at `is_gone`, for gRPC does not tell a blocked thread.
  static constexpr std::chrono::milliseconds kLookEvery{10};

  // True once the call is cancelled or past its deadline. Thread-safe.
  std::function<bool()> is_gone = [] { return false; };
  // From now to the deadline.
  std::function<double()> seconds_left = [] { return std::numeric_limits<double>::infinity(); };
};

}  // namespace alea
