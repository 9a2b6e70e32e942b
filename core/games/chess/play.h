#pragma once

// What an action does to a state.

#include "alea/core/dice/outcome.h"
#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

inline bool IsAttack(const State& state, Action action) {
  return action.kind() == ActionKind::kEnPassant ||
         (Has(state.Of(Opponent(state.mover)), action.to()) && action.HasSquares());
}

// Where the defender of an attack stands.
inline Square DefenderSquare(const State& state, Action attack) {
  return attack.to() - (attack.kind() == ActionKind::kEnPassant ? Forward(state.mover) : 0);
}

inline bool IsFromBehind(Player attacker, Square from, Square target) {
  return RelativeRank(attacker, from) > RelativeRank(attacker, target);
}

// The odds of each damage, before those that give the same position are merged.
inline const DamageOdds& OddsOfAttack(const Rules& rules, const State& state, Action attack) {
  const Square target = DefenderSquare(state, attack);
  const bool from_behind = IsFromBehind(state.mover, attack.from(), target);
  return rules.OddsOf(state.squares[attack.from()], state.squares[target].type(), from_behind);
}

void AttackOutcomes(const Rules& rules, const State& state, Action attack, OutcomeList& outcomes);

// `action` must be legal, and `outcome` one of its outcomes.
void Apply(const Rules& rules, State& state, Action action, Outcome outcome);

}  // namespace alea::chess
