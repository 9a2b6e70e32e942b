#pragma once

#include "alea/core/games/dungeon/content.h"
#include "alea/core/rules/settings.h"

namespace alea::dungeon {

// Reads the tables `spells`, `items` and `units`. Throws `InputError` with the file and the line.
Content ReadContent(Settings& settings);

}  // namespace alea::dungeon
