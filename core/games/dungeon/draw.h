#pragma once

#include <string>

#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// The room, and under it a line for each unit and for the items. Escape codes only if `colour`.
std::string DrawRoom(const Rules& rules, const State& state, bool colour);

}  // namespace alea::dungeon
