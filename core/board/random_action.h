#pragma once

#include "alea/core/board/action.h"
#include "alea/core/board/rules.h"
#include "alea/core/board/state.h"
#include "alea/core/dice/rng.h"

namespace alea::board {

// A legal action, each with the same chance, usually without listing them. There must be one.
Action RandomAction(const Rules& rules, const State& state, Rng& rng);

}  // namespace alea::board
