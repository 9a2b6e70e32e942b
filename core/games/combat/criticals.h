#pragma once

#include <array>
#include <string>

#include "alea/core/dice/fraction.h"

namespace alea {

struct CriticalRange {
  // The lowest critical roll, and a critical hit's damage.
  int from;
  int damage;

  // "20/2x", "19+/3x".
  std::string Name() const;
};

inline constexpr std::array<CriticalRange, 6> kCriticalRanges = {
    {{20, 2}, {20, 3}, {19, 2}, {19, 3}, {18, 2}, {18, 3}}};

// What a critical range is worth under `wounds`, beside a weapon that is never critical.
struct CriticalWorth {
  // The rise in mean damage, as a share.
  Fraction gain;
  // The sides of the damage die that beats a d4 by as much.
  Fraction die;
  // The bonus to hit that adds as much, were there no end to the faces that it can add.
  Fraction bonus;
};

// `needed` is the roll that hits, from 1 to 20.
CriticalWorth WorthOf(CriticalRange range, int needed);

}  // namespace alea
