#pragma once

#include <vector>

#include "alea/core/dungeon/rules.h"
#include "alea/core/game/attack_table.h"

namespace alea::dungeon {

// Every kind of unit against every other, as they are born; and the thieves' sneak attacks.
std::vector<AttackTable> AttackTablesOf(const Rules& rules);

}  // namespace alea::dungeon
