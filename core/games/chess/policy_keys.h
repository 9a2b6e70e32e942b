#pragma once

#include <span>

#include "alea/core/game/encoding.h"
#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

// No two legal actions of a state get the same pair of slots.
void EncodeActions(const Rules& rules, const State& state, std::span<const Action> actions,
                   PolicyKey* keys);

}  // namespace alea::chess
