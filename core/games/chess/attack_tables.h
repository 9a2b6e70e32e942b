#pragma once

#include <vector>

#include "alea/core/game/attack_table.h"
#include "alea/core/games/chess/rules.h"

namespace alea::chess {

// One table, or more where the colours, or attacks from behind, have other odds.
std::vector<AttackTable> AttackTablesOf(const Rules& rules);

}  // namespace alea::chess
