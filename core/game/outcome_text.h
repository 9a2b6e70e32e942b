#pragma once

#include <string>

#include <fmt/format.h>

#include "alea/core/game/variant.h"

namespace alea {

// Otherwise the game's outcomes are numbers rolled, and not damage.
// "miss", "2 damage" or "roll 5", and any mark in brackets; or the dice of a turn.
inline std::string DescribeOutcome(const Position& position, Outcome outcome, bool has_attacks) {
  if (outcome.IsDice()) return "dice " + position.OutcomeSuffix(outcome).substr(1);
  const std::string mark = outcome.mark == 0 ? "" : fmt::format(" ({})", outcome.mark);
  if (!has_attacks) return fmt::format("roll {}{}", outcome.damage, mark);
  return (outcome.damage == 0 ? "miss" : fmt::format("{} damage", outcome.damage)) + mark;
}

}  // namespace alea
