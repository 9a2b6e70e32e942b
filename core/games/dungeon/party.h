#pragma once

#include <cstdint>
#include <vector>

#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// White's team between battles: all that carries on from room to room.
struct Party {
  Unit hero;
  // Fewer than `kMaxTeam`.
  std::vector<Unit> allies;
  uint16_t gold = 0;
};

Party NewParty(const Rules& rules);

// Puts the hero inside the door on `side` and the allies on the nearest free tiles.
void Enter(const Party& party, int side, State& room);

// The hero who goes on after a battle: the original, or else the copy on the lowest tile. White
// must have a hero.
Tile LeadingHero(const Rules& rules, const State& room);

// Takes every unit out of a room whose battle the hero has survived, and returns those who go on.
Party Leave(const Rules& rules, State& room);

// Gives each unit what its traits restore after a battle.
void Rest(const Rules& rules, Party& party);

}  // namespace alea::dungeon
