#pragma once

#include "alea/core/games/dungeon/rules.h"
#include "alea/core/rules/settings.h"

namespace alea::dungeon {

// Lays the built-in content beneath `settings`, unless `content.builtin` is false, and reads it
// all. Every room of rules that it returns can be generated. Throws `InputError`.
Rules ReadRules(CombatRule combat, Settings& settings);

}  // namespace alea::dungeon
