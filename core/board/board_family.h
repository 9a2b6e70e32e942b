#pragma once

#include "alea/core/rules/family.h"

namespace alea::board {

Family BoardFamily();

// Then its positions are `GamePosition<BoardGame>`.
bool IsBoardGame(const Variant& variant);

}  // namespace alea::board
