#pragma once

#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// The tiles that a unit's moves and weapon touch, whatever stands on them.
struct Reach {
  TileSet moves = 0;
  TileSet attacks = 0;
  // By a weapon that shoots or has reach.
  TileSet strikes = 0;

  TileSet Threatened() const { return attacks | strikes; }
};

// As if `unit` of `team` stood on `tile`. A reloading unit threatens nothing.
Reach ReachOf(const Rules& rules, const State& state, const Unit& unit, Player team, Tile tile);

// Moves and attacks, then spells and items, each by the unit's tile. None once a team has won.
void GenerateActions(const Rules& rules, const State& state, Actions& actions);

}  // namespace alea::dungeon
