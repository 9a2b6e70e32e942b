#pragma once

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

// For a deadline or a keepalive. ALEA_TIMEOUT_SCALE lengthens them all, for processes that run in
// slow motion, as in an emulated cluster.
inline int TimeoutMs(int seconds) {
  static constexpr int kMostScale = 1000;
  static const int scale = [] {
    const int value = ParseNumber<int>(Variable("ALEA_TIMEOUT_SCALE").value_or("1")).value_or(0);
    if (value >= 1 && value <= kMostScale) return value;
    throw InputError("ALEA_TIMEOUT_SCALE must be a whole number from 1 to {}", kMostScale);
  }();
  return 1000 * seconds * scale;
}

}  // namespace alea
