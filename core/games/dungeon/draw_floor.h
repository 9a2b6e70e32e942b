#pragma once

#include <string>

#include "alea/core/games/dungeon/run.h"

namespace alea::dungeon {

// The map of the run's floor, without a secret room that has not shown yet.
std::string DrawFloor(const Rules& rules, const Run& run, bool colour);

}  // namespace alea::dungeon
