#include "alea/core/games/dungeon/unit.h"

namespace alea::dungeon {

int SpellCost(const Content& content, const Unit& unit, int spell) {
  int granting = 0;
  for (const ItemId& item : unit.worn) {
    if ((content.items[item].traits.spells >> spell & 1) != 0 && unit.worn.IsFirstOfKind(item)) {
      ++granting;
    }
  }
  return std::max(content.spells[spell].cost - std::max(granting - 1, 0), 0);
}

Combatant CombatantOf(const Content& content, const Unit& unit) {
  const UnitKind& kind = content.units[unit.kind];
  Combatant combatant = kind.combatant;
  combatant.attack += Total(content, unit, &Traits::bonus);
  combatant.ac += Total(content, unit, &Traits::armour);
  for (const ItemId id : unit.worn) {
    const ItemKind& item = content.items[id];
    if (item.weapon != nullptr) combatant.weapon = item.weapon;
    combatant.keen |= item.keen;
    combatant.advantage |= item.advantage;
  }
  combatant.shield = combatant.shield && !combatant.NeedsTwoHands();
  return combatant;
}

bool CanStow(const Content& content, const Unit& unit, ItemId item) {
  const ItemType type = content.items[item].type;
  if (type == ItemType::kWearable) return unit.worn.size() < content.units[unit.kind].slots;
  return type == ItemType::kUsable && unit.pack.size() < kMaxPack;
}

void Stow(const Content& content, Unit& unit, ItemId item) {
  if (!CanStow(content, unit, item)) return;
  if (content.items[item].type == ItemType::kWearable) {
    unit.worn.Add(item);
  } else {
    unit.pack.Add(item);
  }
}

std::vector<ItemId> InventoryOf(const Unit& unit) {
  std::vector<ItemId> items(unit.worn.begin(), unit.worn.end());
  for (const ItemId item : unit.pack) items.push_back(item);
  return items;
}

Unit NewUnit(const Content& content, KindId kind) {
  const UnitKind& born = content.units[kind];
  Unit unit{.kind = kind,
            .hp = static_cast<uint8_t>(born.hp),
            .max_hp = static_cast<uint8_t>(born.max_hp),
            .mp = static_cast<uint8_t>(born.mp)};
  for (const ItemId item : born.items) Stow(content, unit, item);
  return unit;
}

}  // namespace alea::dungeon
