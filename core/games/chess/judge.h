#pragma once

#include "alea/core/game/verdict.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

inline constexpr int kClockLimit = 100;

// Every end of a game but repetition.
Verdict Judge(const Rules& rules, const State& state);

}  // namespace alea::chess
