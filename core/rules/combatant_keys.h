#pragma once

#include <array>
#include <string>
#include <string_view>

#include "alea/core/dice/combatant.h"
#include "alea/core/rules/settings.h"

namespace alea {

inline constexpr std::array<std::string_view, 8> kCombatantKeys = {
    "ac", "attack", "weapon", "class", "folk", "keen", "shield", "advantage"};

// Reads those keys under `prefix` (which ends in a dot), and refuses a shield beside a weapon that
// needs both hands.
Combatant ReadCombatant(Settings& settings, const std::string& prefix, Combatant defaults);

}  // namespace alea
