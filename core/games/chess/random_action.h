#pragma once

#include "alea/core/dice/rng.h"
#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

// A legal action, each with the same chance, usually without listing them. There must be one.
Action RandomAction(const Rules& rules, const State& state, Rng& rng);

}  // namespace alea::chess
