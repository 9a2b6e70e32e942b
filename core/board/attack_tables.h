#pragma once

#include <vector>

#include "alea/core/board/rules.h"
#include "alea/core/game/attack_table.h"

namespace alea::board {

// One table, or more where the colours, or attacks from behind, have other odds.
std::vector<AttackTable> AttackTablesOf(const Rules& rules);

}  // namespace alea::board
