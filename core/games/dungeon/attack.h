#pragma once

// Attacks under the four combat rules.

#include <algorithm>

#include "alea/core/dice/outcome.h"
#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// Marks the outcome in which the defender's riposte wounds the attacker.
inline constexpr char kRiposte = 'r';

// The damage of a hit under `certain` and `riisfeldt`.
inline int FixedDamage(const Content& content, const Unit& attacker, const Unit& defender) {
  return std::clamp(
      1 + Total(content, attacker, &Traits::bonus) - Total(content, defender, &Traits::armour), 1,
      int{kMaxHp});
}

// The odds under `xd6h`.
const DamageOdds& PoolOddsOf(const Content& content, const Unit& attacker, const Unit& defender);

void AttackOutcomes(const Rules& rules, const State& state, Action attack, OutcomeList& outcomes);

// In order: the defender is hurt or slain, the attacker moves in and gains by its kill, the slain
// drops its items, overkill carries, and the riposte lands.
void ApplyAttack(const Rules& rules, State& state, Action attack, Outcome outcome);

}  // namespace alea::dungeon
