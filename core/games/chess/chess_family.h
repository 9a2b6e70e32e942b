#pragma once

#include "alea/core/rules/family.h"

namespace alea::chess {

Family ChessFamily();

// Then its positions are `GamePosition<ChessGame>`.
bool IsBoardGame(const Variant& variant);

}  // namespace alea::chess
