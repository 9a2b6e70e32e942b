#include "alea/core/dice/combatant.h"

namespace alea {
namespace {

bool IsAxeOrMace(const Weapon& weapon) { return weapon.name == "axe" || weapon.name == "mace"; }

}  // namespace

int Combatant::CriticalFrom() const {
  const bool is_keen = keen || (folk == Folk::kDwarf && IsAxeOrMace(*weapon));
  return weapon->critical_from - (is_keen ? 1 : 0);
}

bool Combatant::NeedsTwoHands() const {
  return weapon->two_handed ||
         (folk == Folk::kHobbit && (IsAxeOrMace(*weapon) || weapon->name == "sword"));
}

}  // namespace alea
