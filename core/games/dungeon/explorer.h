#pragma once

// What the party does between battles. It goes by what a player would see: the rooms that it has
// been in, their doors, and the mark on the boss's door.

#include "alea/core/games/dungeon/floor.h"
#include "alea/core/games/dungeon/party.h"

namespace alea::dungeon {

// The room to open next, when the party stands in `here`: the one behind the nearest closed door.
// A thorough explorer leaves the boss's door for last, and a hasty one takes it on sight.
int ChooseRoom(Explorer explorer, const Floor& floor, int here, RoomSet cleared);

// Walks the hero from `start` to every item of a room without units that is of use, dearest first
// and around the others where there is a way.
void CollectItems(const Rules& rules, State& room, Tile start, Party& party);

// Takes the gold, and the items that are of use, for clearing a room.
void TakeLoot(const Rules& rules, const Room& room, Party& party);

// In a tavern buys healing, then the dearest useful wares, then the dearest allies. Takes a
// spirit's deal if the item is of use and the hero keeps at least 3 maximum HP.
void Trade(const Rules& rules, const Room& room, Party& party);

}  // namespace alea::dungeon
