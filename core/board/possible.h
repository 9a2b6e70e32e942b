#pragma once

// Refusals, by `InputError`, of positions that no game under the rules can reach.

#include "alea/core/board/rules.h"
#include "alea/core/board/state.h"

namespace alea::board {

// Needs only the pieces and the mover. Most of `State` cannot be used until this has passed.
void CheckKings(const Rules& rules, const State& state);

void CheckPossible(const Rules& rules, const State& state);

}  // namespace alea::board
