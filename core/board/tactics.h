#pragma once

// Quick judgements of actions, for a selective search.

#include "alea/core/board/action.h"
#include "alea/core/board/rules.h"
#include "alea/core/board/state.h"

namespace alea::board {

// Whether the piece that moves attacks the enemy king from its new square.
bool GivesDirectCheck(const State& state, Action action);

// The static exchange evaluation, with odds: the material that the mover can expect, in hundredths
// of a pawn, if both sides go on attacking the action's square with their cheapest piece for as
// long as that pays. A failed attack ends the exchange, and a wound counts for its share of health.
int ExchangeGain(const Rules& rules, const State& state, Action action);

// Hands the turn over. False, with the state unchanged, before play has begun, or if the mover has
// only pawns and so might be glad to pass.
bool TryPass(State& state);

}  // namespace alea::board
