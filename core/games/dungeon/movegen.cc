#include "alea/core/games/dungeon/movegen.h"

#include <bit>

#include "alea/core/games/dungeon/effects.h"

namespace alea::dungeon {
namespace {

const Pattern& LinesOfFire() {
  static const Pattern lines = [] {
    Pattern pattern;
    for (const Offset offset : kOrthogonal) pattern.AddSlide(offset);
    for (const Offset offset : kDiagonal) pattern.AddSlide(offset);
    return pattern;
  }();
  return lines;
}

TileSet BehindAllies(Tile tile, TileSet allies) {
  TileSet behind = 0;
  for (const Tile ally : Tiles(Within(tile, 1) & allies & ~Bit(tile))) {
    const Offset step = {ColumnOf(ally) - ColumnOf(tile), RowOf(ally) - RowOf(tile)};
    if (const std::optional<Tile> target = Shifted(ally, step)) behind |= Bit(*target);
  }
  return behind;
}

void AddMoves(const Traits& traits, Tile tile, TileSet blockers, Reach& reach) {
  const TileSet either = traits.moves.From(tile, blockers);
  reach.moves |= either | traits.quiet_moves.From(tile, blockers);
  reach.attacks |= either | traits.attacks.From(tile, blockers);
}

void AddActions(Verb verb, Tile from, TileSet targets, Actions& actions) {
  for (const Tile to : Tiles(targets)) actions.push_back(Action(verb, from, to));
}

void AddEffects(Verb verb, Tile from, TileSet targets, int what, Actions& actions) {
  for (const Tile to : Tiles(targets)) {
    if (actions.size() < kMaxBattleActions) actions.push_back(Action(verb, from, to, what));
  }
}

void AddSpellsAndItems(const Rules& rules, const State& state, Tile from, Actions& actions) {
  const Unit& unit = state.UnitAt(from);
  for (uint64_t spells = SpellsOf(rules, unit); spells != 0; spells &= spells - 1) {
    const int spell = std::countr_zero(spells);
    if (SpellCost(rules, unit, spell) > unit.mp) continue;
    AddEffects(Verb::kCast, from, TargetsOf(rules, state, from, rules.spells[spell].effect), spell,
               actions);
  }
  for (const ItemId& item : unit.pack) {
    if (!unit.pack.IsFirstOfKind(item)) continue;
    AddEffects(Verb::kUse, from, TargetsOf(rules, state, from, rules.items[item].effect), item,
               actions);
  }
}

}  // namespace

Reach ReachOf(const Rules& rules, const State& state, const Unit& unit, Player team, Tile tile) {
  const TileSet blockers = state.Filled();
  Reach reach;
  AddMoves(rules.units[unit.kind].traits, tile, blockers, reach);
  for (const ItemId item : unit.worn) {
    const Traits& traits = rules.items[item].traits;
    if (traits.has_moves) AddMoves(traits, tile, blockers, reach);
  }
  if (rules.combat != CombatRule::kWounds) return reach;
  if (unit.reloading) return {.moves = reach.moves};
  const Weapon& weapon = *CombatantOf(rules, unit).weapon;
  if (weapon.shoots) reach.strikes = LinesOfFire().From(tile, blockers);
  if (weapon.reach) reach.strikes = BehindAllies(tile, state.Team(team));
  return reach;
}

void GenerateActions(const Rules& rules, const State& state, Actions& actions) {
  actions.clear();
  if (Victory(rules, state).IsOver()) return;
  const TileSet enemies = state.Team(Opponent(state.mover));
  const TileSet open = ~(state.walls | state.Units());
  for (const Tile from : Tiles(state.Team(state.mover))) {
    const Reach reach = ReachOf(rules, state, state.UnitAt(from), state.mover, from);
    AddActions(Verb::kAttack, from, reach.attacks & enemies, actions);
    AddActions(Verb::kStrike, from, reach.strikes & enemies, actions);
    AddActions(Verb::kMove, from, reach.moves & open, actions);
  }
  for (const Tile from : Tiles(state.Team(state.mover))) {
    AddSpellsAndItems(rules, state, from, actions);
  }
  if (actions.empty()) actions.push_back(Action(Verb::kPass, 0, 0));
}

}  // namespace alea::dungeon
