#pragma once

#include "alea/core/board/rules.h"
#include "alea/core/board/state.h"
#include "alea/core/game/verdict.h"

namespace alea::board {

inline constexpr int kClockLimit = 100;

// Every end of a game but repetition.
Verdict Judge(const Rules& rules, const State& state);

}  // namespace alea::board
