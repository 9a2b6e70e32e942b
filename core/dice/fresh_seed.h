#pragma once

#include <cstdint>
#include <random>

namespace alea {

// From the system, and so different each time.
inline uint64_t FreshSeed() {
  std::random_device random;
  return std::uniform_int_distribution<uint64_t>()(random);
}

}  // namespace alea
