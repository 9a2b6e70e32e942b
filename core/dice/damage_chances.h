#pragma once

// Sums over `chances`, which holds the chance of each damage from 0.

#include <cstddef>
#include <span>

#include "alea/core/dice/fraction.h"

namespace alea {

inline Fraction ChanceOfAtLeast(size_t damage, std::span<const Fraction> chances) {
  Fraction sum;
  for (; damage < chances.size(); ++damage) sum = sum + chances[damage];
  return sum;
}

inline Fraction MeanDamage(std::span<const Fraction> chances) {
  Fraction sum;
  for (size_t damage = 1; damage < chances.size(); ++damage) {
    sum = sum + ChanceOfAtLeast(damage, chances);
  }
  return sum;
}

}  // namespace alea
