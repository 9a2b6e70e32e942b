#pragma once

// Refusals, by `InputError`, of positions that no game under the rules can reach.

#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

// Needs only the pieces and the mover. Most of `State` cannot be used until this has passed.
void CheckKings(const Rules& rules, const State& state);

void CheckPossible(const Rules& rules, const State& state);

}  // namespace alea::chess
