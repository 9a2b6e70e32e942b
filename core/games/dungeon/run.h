#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/games/dungeon/floor.h"
#include "alea/core/games/dungeon/journey.h"

namespace alea::dungeon {

// All of a run that search never sees.
struct Run {
  uint64_t seed;
  Floor floor;
  // Where the party is. It is not among the cleared rooms until the party has left it.
  int room = 0;
  RoomSet cleared = 0;
  // Once the last hero is slain: by what, and what that hero carried.
  std::optional<KindId> killer;
  std::vector<ItemId> held;
  // For people: what each room since the last action did to the party, a line each.
  std::string journal;
};

// The floor, the battles left and the doors, as they are seen from `run.room`.
Journey JourneyOf(const Rules& rules, const Run& run);

// Both lead the party on until there is a battle or, unless the rules name an explorer, a choice.
// The first starts with a new party in the first room of the first floor.
RunState BeginRun(const Rules& rules, Run& run);
RunState OpenDoor(const Rules& rules, Run& run, RunState state, Door door);

}  // namespace alea::dungeon
