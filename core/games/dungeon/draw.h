#pragma once

#include <string>

#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// An item must lie on the tile.
char ItemSymbol(const Rules& rules, const State& state, Tile tile);

// The room, and under it a line for each unit and for the items. Escape codes only if `colour`.
std::string DrawRoom(const Rules& rules, const State& state, bool colour);

}  // namespace alea::dungeon
