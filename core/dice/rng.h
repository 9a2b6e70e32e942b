#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace alea {

__extension__ using Uint128 = unsigned __int128;

// Each use of chance in a game has its own generator, so that more search never changes the dice.
// The numbers are part of what a stored seed means.
enum class Stream : uint8_t {
  kSetup = 1,
  kDice = 2,
  kWhiteSearch = 3,
  kBlackSearch = 4,
  kTraining = 5,
  kReferee = 6,
};

// A bijection that spreads every bit of `x` over all 64 (the finaliser of SplitMix64).
constexpr uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// SplitMix64, with distributions of our own: the standard library's differ between vendors, and
// stored seeds cannot rest on them.
class Rng {
 public:
  constexpr explicit Rng(uint64_t seed = 0) : state_(seed) {}

  static constexpr Rng For(uint64_t seed, uint64_t index, Stream stream) {
    return Rng(Mix(Mix(Mix(seed + kStep) + index) + static_cast<uint64_t>(stream)));
  }

  constexpr uint64_t Next() { return Mix(state_ += kStep); }

  // Exactly uniform on [0, bound), by Lemire's multiply and reject. `bound` must be positive.
  constexpr uint64_t Below(uint64_t bound) {
    Uint128 product = static_cast<Uint128>(Next()) * bound;
    if (static_cast<uint64_t>(product) < bound) {
      const uint64_t rejected = -bound % bound;
      while (static_cast<uint64_t>(product) < rejected) {
        product = static_cast<Uint128>(Next()) * bound;
      }
    }
    return static_cast<uint64_t>(product >> 64);
  }

  // Uniform on (0, 1).
  constexpr double Uniform() { return (static_cast<double>(Next() >> 12) + 0.5) * 0x1p-52; }
  constexpr float UniformFloat() { return (static_cast<float>(Next() >> 41) + 0.5f) * 0x1p-23f; }

  template <typename T>
  constexpr void Shuffle(std::span<T> items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  static constexpr uint64_t kStep = 0x9E3779B97F4A7C15;

  uint64_t state_;
};

}  // namespace alea
