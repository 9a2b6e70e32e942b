#pragma once

#include <string>
#include <vector>

#include "alea/core/dice/fraction.h"

namespace alea {

// The odds of every attacker against every undamaged defender, in one situation.
struct AttackTable {
  struct Cell {
    // The chance of each damage, from 0.
    std::vector<Fraction> damage;
    int defender_health = 1;

    friend bool operator==(const Cell&, const Cell&) = default;
  };

  // Empty for a table that always holds; else such as "white attacks from behind".
  std::string situation;
  std::vector<std::string> attackers;
  std::vector<std::string> defenders;
  // By attacker, then by defender.
  std::vector<std::vector<Cell>> cells;
  // The die that the chances are meant to be rolled with.
  int die = 1680;
};

}  // namespace alea
