#include "alea/core/games/combat/criticals.h"

#include <fmt/format.h>

#include "alea/core/games/combat/combat.h"

namespace alea {

std::string CriticalRange::Name() const {
  return fmt::format("{}{}/{}x", from, from < 20 ? "+" : "", damage);
}

CriticalWorth WorthOf(CriticalRange range, int needed) {
  const Fraction plain = D20Attack{.needed = needed}.Odds().Mean();
  const Fraction critical = D20Attack{needed, range.from, range.damage}.Odds().Mean();
  const Fraction one(1);
  // A die of n sides has the mean (n + 1) / 2, and each point to hit adds 1/20 of a wound.
  return {.gain = critical / plain - one,
          .die = Fraction(5) * critical / plain - one,
          .bonus = (critical - plain) * Fraction(20)};
}

}  // namespace alea
