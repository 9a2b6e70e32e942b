#pragma once

// What an action does to a state.

#include "alea/core/dice/outcome.h"
#include "alea/core/games/fairy/pieces.h"

namespace alea::fairy {

void ListOutcomes(const Rules& rules, const State& state, Action action, OutcomeList& outcomes);

// `action` must be legal, and `outcome` one of its outcomes.
void Apply(const Rules& rules, State& state, Action action, Outcome outcome);

// Only moves the pieces and spends the dice, supposing that an attack slays the defender and
// nothing else. The turn stays the mover's.
void Suppose(const Rules& rules, State& state, Action move);

// The dice that a move spends, where each takes its own.
inline Dice CostOf(const State& state, Action move) {
  const Dice own = Dice::One(TypeOf(state.squares[move.from()]));
  return move.kind() == ActionKind::kCastle ? own + Dice::One(TypeOf(state.squares[move.to()]))
                                            : own;
}

// Where no dice are rolled, a state keeps only the crossings on which there is a legal attack.
void DropUnusableCrossings(const Rules& rules, State& state);

// Hands the turn to the other side.
void EndTurn(const Rules& rules, State& state);

}  // namespace alea::fairy
