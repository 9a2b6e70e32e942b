#pragma once

#include <string>

#include "alea/core/games/chess/state.h"

namespace alea::chess {

// The board from White's side. A digit after a piece is its damage.
std::string Draw(const State& state, bool colour);

}  // namespace alea::chess
