#pragma once

// Sets of up to 128 places, a bit for each.

#include <bit>
#include <cstdint>

namespace alea::wide {

__extension__ using Bits = unsigned __int128;

constexpr Bits Bit(int place) { return Bits{1} << place; }
constexpr uint64_t LowHalf(Bits set) { return static_cast<uint64_t>(set); }
constexpr uint64_t HighHalf(Bits set) { return static_cast<uint64_t>(set >> 64); }
constexpr bool Has(Bits set, int place) {
  return ((place < 64 ? LowHalf(set) : HighHalf(set)) >> (place & 63) & 1) != 0;
}
constexpr bool HasSeveral(Bits set) { return (set & (set - 1)) != 0; }
constexpr int Count(Bits set) { return std::popcount(LowHalf(set)) + std::popcount(HighHalf(set)); }
constexpr int Lowest(Bits set) {
  return LowHalf(set) != 0 ? std::countr_zero(LowHalf(set)) : 64 + std::countr_zero(HighHalf(set));
}
constexpr int Highest(Bits set) {
  return HighHalf(set) != 0 ? 127 - std::countl_zero(HighHalf(set))
                            : 63 - std::countl_zero(LowHalf(set));
}

// `for (int place : Places(set))`, from 0 upwards.
class Places {
 public:
  constexpr explicit Places(Bits set) : set_(set) {}

  constexpr Places begin() const { return *this; }
  static constexpr Places end() { return Places(0); }
  constexpr int operator*() const { return Lowest(set_); }
  constexpr void operator++() { set_ &= set_ - 1; }
  constexpr bool operator==(const Places&) const = default;

 private:
  Bits set_;
};

}  // namespace alea::wide
