#pragma once

// `run.trial`: the same dungeon, with one item, spell or unit given a larger part in it.

#include <vector>

#include "alea/core/game/run_view.h"
#include "alea/core/games/dungeon/party.h"
#include "alea/core/games/dungeon/room.h"
#include "alea/core/games/dungeon/table.h"

namespace alea::dungeon {

// Reads `trial` from the table `run`. A spell goes to the hero's kind at once.
void ReadTrial(const Table& run, Rules& rules);

// For the start of each floor: the item or the ally.
void GiveTrial(const Rules& rules, Party& party);

// Adds the monster to a room that has been generated, or makes it the boss.
void AddTrialMonster(const Rules& rules, int floor, int entry, State& room, Rng& rng);

// One for every item, every spell and every unit but the heroes.
std::vector<Trial> TrialsOf(const Rules& rules);

}  // namespace alea::dungeon
