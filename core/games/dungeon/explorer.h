#pragma once

// What the party does between battles by fixed rules. These go by what a player would see: the
// rooms that it has been in, their doors, and the mark on the boss's door.

#include <algorithm>
#include <functional>
#include <vector>

#include "alea/core/games/dungeon/floor.h"
#include "alea/core/games/dungeon/party.h"

namespace alea::dungeon {

// The explorer takes no deal that leaves the hero less.
inline constexpr int kMaxHpToKeep = 3;

// Slots are few and nothing can be taken off, so the hero wears no item twice.
bool IsOfUse(const Rules& rules, const Unit& hero, ItemId item);

template <typename Kind>
std::vector<uint8_t> DearestFirst(const std::vector<Kind>& kinds, std::vector<uint8_t> ids) {
  std::ranges::stable_sort(ids, std::greater(), [&](uint8_t id) { return kinds[id].price; });
  return ids;
}

// The rooms that could be opened next, when the party stands in `here`, nearest first. The boss's
// comes last, or for a hasty explorer first.
std::vector<int> ClosedRooms(Explorer explorer, const Floor& floor, int here, RoomSet cleared);

// Walks the hero from `start` to every item of a room without units that is of use, dearest first
// and around the others where there is a way.
void CollectItems(const Rules& rules, State& room, Tile start, Party& party);

// Takes the gold, and the items that are of use, for clearing a room.
void TakeLoot(const Rules& rules, const Room& room, Party& party);

// Pays a spirit's price for the item.
void TakeDeal(const Rules& rules, ItemId item, Unit& hero, uint16_t& purse);

// In a tavern buys healing, then the dearest useful wares, then the dearest allies. Takes a
// spirit's deal if the item is of use and the hero keeps `kMaxHpToKeep`.
void Trade(const Rules& rules, const Room& room, Party& party);

}  // namespace alea::dungeon
