#pragma once

#include <vector>

#include "alea/core/game/attack_table.h"
#include "alea/core/games/dungeon/rules.h"

namespace alea::dungeon {

// Every kind of unit against every other, as they are born; and the thieves' sneak attacks.
std::vector<AttackTable> AttackTablesOf(const Rules& rules);

}  // namespace alea::dungeon
