#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/games/dungeon/floor.h"

namespace alea::dungeon {

// All of a run that lies outside its present battle. Search never sees it.
struct Run {
  uint64_t seed;
  Floor floor;
  // Where the battle is fought.
  int room = 0;
  RoomSet cleared = 0;
  // Once the last hero is slain: by what, and what that hero carried.
  std::optional<KindId> killer;
  std::vector<ItemId> held;
  // For people: what each room since the last battle did to the party, a line each.
  std::string journal;
};

inline constexpr Verdict kDungeonCleared = {Result::kWhiteWins, "dungeon-cleared"};
inline constexpr Verdict kStalled = {Result::kDraw, "stalled"};

// The run's verdict, given that of its battle. Unfinished if another battle follows.
Verdict JudgeRun(const Rules& rules, const Run& run, const State& state, Verdict battle);

// Leads a new party from the first room of the first floor to its first battle.
State FirstBattle(const Rules& rules, Run& run);

// Leads the party from a battle that is over, in a run that is not, to its next battle.
State NextBattle(const Rules& rules, Run& run, State ended);

}  // namespace alea::dungeon
