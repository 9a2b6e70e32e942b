#pragma once

// What stepping, wounding, spells and items do to a room. None of it rolls.

#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// The effect of an action that casts a spell or uses an item.
inline const Effect& EffectOf(const Content& content, Action action) {
  return action.verb() == Verb::kCast ? content.spells[action.what()].effect
                                      : content.items[action.what()].effect;
}

// The tiles at which the unit on `user` may aim an effect. It must change something there.
TileSet TargetsOf(const Rules& rules, const State& state, Tile user, const Effect& effect);

// Pays for a spell or spends an item, and then applies its effect.
void ApplyEffect(const Rules& rules, State& state, Action action);

// An instant item acts on the unit or on its team's purse; any other is stowed.
void GiveItem(const Content& content, ItemId item, Unit& unit, uint16_t& purse);
void AddGold(uint16_t& purse, int amount);

// Moves a unit to a tile without a wall or a unit, and gives it what lies there.
void StepTo(const Rules& rules, State& state, Tile from, Tile to);

// Scatters the inventory of a unit that has been taken from `tile`.
void DropInventory(State& state, const Unit& slain, Tile tile);

// Takes HP from the unit on `tile`, and slays it at 0. Returns the damage that is left over.
int Wound(State& state, Tile tile, int damage);

}  // namespace alea::dungeon
