#pragma once

#include <string>

#include "alea/core/dice/combat.h"
#include "alea/core/rules/settings.h"

namespace alea {

// Reads `ac`, `attack`, `weapon`, `class`, `folk`, `keen`, `shield` and `advantage` under `prefix`
// (which ends in a dot), and refuses a shield beside a weapon that needs both hands.
Combatant ReadCombatant(Settings& settings, const std::string& prefix, Combatant defaults);

}  // namespace alea
