#pragma once

// A unit, and what its kind and its gear add up to.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "alea/core/games/dungeon/content.h"

namespace alea::dungeon {

// Items in the order in which they were picked up.
template <int kCapacity>
class ItemList {
 public:
  ItemList() { items_.fill(kNone); }

  const ItemId* begin() const { return items_.data(); }
  const ItemId* end() const { return begin() + size(); }
  bool empty() const { return items_[0] == kNone; }
  int size() const {
    int size = 0;
    while (size < kCapacity && items_[size] != kNone) ++size;
    return size;
  }

  // There must be room.
  void Add(ItemId item) { items_[size()] = item; }
  // Removes the first of its kind, which must be there.
  void Remove(ItemId item) {
    std::shift_left(std::ranges::find(items_, item), items_.end(), 1);
    items_.back() = kNone;
  }
  // False for an entry that repeats an earlier one.
  bool IsFirstOfKind(const ItemId& entry) const {
    return std::find(begin(), &entry, entry) == &entry;
  }

 private:
  static constexpr ItemId kNone = 0xFF;

  std::array<ItemId, kCapacity> items_;
};

struct Unit {
  KindId kind = 0;
  uint8_t hp = 0;
  uint8_t max_hp = 0;
  uint8_t mp = 0;
  // Duplicated or summoned: it drops nothing, and lasts for one battle.
  bool copy = false;
  // It cannot attack on its team's next turn.
  bool reloading = false;
  ItemList<kMaxWorn> worn;
  ItemList<kMaxPack> pack;

  void GainHp(int amount) { hp = static_cast<uint8_t>(std::min<int>(hp + amount, max_hp)); }
  void GainMp(int amount) { mp = static_cast<uint8_t>(std::min(mp + amount, kMaxMp)); }
};

inline bool IsHero(const Content& content, const Unit& unit) {
  return content.units[unit.kind].rank == Rank::kHero;
}

// The sum of one trait over the unit's kind and all that it wears.
inline int Total(const Content& content, const Unit& unit, int Traits::* trait) {
  int total = content.units[unit.kind].traits.*trait;
  for (const ItemId item : unit.worn) total += content.items[item].traits.*trait;
  return total;
}

// A bit for each spell that the unit knows.
inline uint64_t SpellsOf(const Content& content, const Unit& unit) {
  uint64_t spells = content.units[unit.kind].traits.spells;
  for (const ItemId item : unit.worn) spells |= content.items[item].traits.spells;
  return spells;
}

// Each different worn item that grants the spell, after the first, takes 1 off.
int SpellCost(const Content& content, const Unit& unit, int spell);

// The unit as `wounds` sees it. The weapon that it picked up last is the one in its hands.
Combatant CombatantOf(const Content& content, const Unit& unit);

// Whether the item would go into the inventory, which an instant item never does.
bool CanStow(const Content& content, const Unit& unit, ItemId item);
// Puts an item into the inventory, or loses it if it cannot go there.
void Stow(const Content& content, Unit& unit, ItemId item);

// What it wears, then what it has packed.
std::vector<ItemId> InventoryOf(const Unit& unit);

// As its kind describes it, with the items that it is born with.
Unit NewUnit(const Content& content, KindId kind);

}  // namespace alea::dungeon
