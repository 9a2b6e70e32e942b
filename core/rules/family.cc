#include "alea/core/rules/family.h"

#include <utility>

#include "alea/core/board/board_family.h"
#include "alea/core/dungeon/dungeon_family.h"

namespace alea {
namespace {

std::vector<Family>& Registry() {
  static std::vector<Family> families = {board::BoardFamily(), dungeon::DungeonFamily()};
  return families;
}

}  // namespace

const std::vector<Family>& Families() { return Registry(); }

void RegisterFamily(Family family) { Registry().push_back(std::move(family)); }

}  // namespace alea
