#pragma once

#include <optional>
#include <vector>

#include "alea/core/dice/rng.h"
#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// A room before the party has entered it.
struct Room {
  State state;
  // For clearing it.
  std::vector<ItemId> loot;
  int gold = 0;
  // A tavern's offers, and a spirit's.
  std::vector<ItemId> wares;
  std::vector<KindId> recruits;
  std::optional<ItemId> deal;
};

// One of the eight turns and mirror images of a set of tiles; 0 leaves it as it is.
TileSet Turned(TileSet tiles, int symmetry);

// The party will come through the door on the side `entry`. Nothing about it bears on the room.
Room GenerateRoom(const Rules& rules, RoomType type, int floor, int entry, Rng& rng);

// Fewer than `count` only if the floor has no treasure at all.
std::vector<ItemId> DrawTreasures(const Rules& rules, int floor, int count, Rng& rng);

}  // namespace alea::dungeon
