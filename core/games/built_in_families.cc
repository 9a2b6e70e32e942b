// The one list of the games that ship with Alea.

#include "alea/core/games/board_family.h"
#include "alea/core/games/dungeon/dungeon_family.h"
#include "alea/core/rules/family.h"

namespace alea {

std::vector<Family> BuiltInFamilies() { return {BoardFamily(), dungeon::DungeonFamily()}; }

}  // namespace alea
