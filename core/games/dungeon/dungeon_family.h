#pragma once

#include "alea/core/rules/family.h"

namespace alea::dungeon {

// `pawngeon-room` and `pawngeon`.
Family DungeonFamily();

}  // namespace alea::dungeon
