#pragma once

#include <array>
#include <vector>

#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// By man and by square: what it adds to White's lead, in hundredths of a pawn.
using SquareValues = std::vector<std::array<int, kMaxSquares>>;

SquareValues SquareValuesOf(const Rules& rules);

}  // namespace alea::fairy
