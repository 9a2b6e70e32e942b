#pragma once

// Who could hurt whom at once: a sketch for the net's inputs, which no rule rests on.

#include <algorithm>
#include <bit>

#include "alea/core/games/dungeon/movegen.h"

namespace alea::dungeon {

// The longest range of the hostile spells that a unit can pay for and of its hostile items, or 0.
inline int HostileRange(const Content& content, const Unit& unit) {
  int range = 0;
  for (uint64_t spells = SpellsOf(content, unit); spells != 0; spells &= spells - 1) {
    const int spell = std::countr_zero(spells);
    const Effect& effect = content.spells[spell].effect;
    if (effect.IsHostile() && SpellCost(content, unit, spell) <= unit.mp) {
      range = std::max(range, effect.range);
    }
  }
  for (const ItemId item : unit.pack) {
    const Effect& effect = content.items[item].effect;
    if (effect.IsHostile()) range = std::max(range, effect.range);
  }
  return range;
}

// The tiles that one team could hurt an enemy on.
struct Threats {
  TileSet by_attack = 0;
  TileSet by_magic = 0;

  TileSet All() const { return by_attack | by_magic; }

  void Add(Tile tile, const Reach& reach, int hostile_range) {
    by_attack |= reach.Threatened();
    by_magic |= Within(tile, hostile_range) ^ Bit(tile);
  }
};

inline Threats ThreatsOf(const Rules& rules, const State& state, Player team) {
  Threats threats;
  for (const Tile tile : Tiles(state.Team(team))) {
    const Unit& unit = state.UnitAt(tile);
    threats.Add(tile, ReachOf(rules, state, unit, team, tile), HostileRange(rules, unit));
  }
  return threats;
}

}  // namespace alea::dungeon
