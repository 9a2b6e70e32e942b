#pragma once

#include <string>

#include "alea/core/board/state.h"

namespace alea::board {

// The board from White's side. A digit after a piece is its damage.
std::string Draw(const State& state, bool colour);

}  // namespace alea::board
