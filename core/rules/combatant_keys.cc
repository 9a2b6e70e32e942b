#include "alea/core/rules/combatant_keys.h"

#include <fmt/format.h>

namespace alea {

Combatant ReadCombatant(Settings& settings, const std::string& prefix, Combatant defaults) {
  const Combatant combatant{
      .ac = static_cast<int>(settings.Int(prefix + "ac", defaults.ac, -100, 100)),
      .attack = static_cast<int>(settings.Int(prefix + "attack", defaults.attack, -100, 100)),
      .weapon = &kWeapons[settings.Choice(prefix + "weapon", defaults.weapon - kWeapons.data(),
                                          kWeaponNames)],
      .character_class = settings.ChoiceOf(prefix + "class", defaults.character_class, kClassNames),
      .folk = settings.ChoiceOf(prefix + "folk", defaults.folk, kFolkNames),
      .keen = settings.Bool(prefix + "keen", defaults.keen),
      .shield = settings.Bool(prefix + "shield", defaults.shield),
      .advantage = settings.Bool(prefix + "advantage", defaults.advantage)};
  if (combatant.shield && combatant.NeedsTwoHands()) {
    const char* blamed = settings.Has(prefix + "shield")   ? "shield"
                         : settings.Has(prefix + "weapon") ? "weapon"
                                                           : "folk";
    settings.Fail(
        prefix + blamed,
        fmt::format("puts a shield beside a {}, which a {} holds in both hands",
                    combatant.weapon->name, kFolkNames[static_cast<int>(combatant.folk)]));
  }
  return combatant;
}

}  // namespace alea
