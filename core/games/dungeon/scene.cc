#include "alea/core/games/dungeon/scene.h"

#include <bit>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/games/combat/picture.h"
#include "alea/core/games/dungeon/draw.h"
#include "alea/core/games/dungeon/notation.h"

namespace alea::dungeon {
namespace {

std::string DetailOf(const Rules& rules, const Unit& unit) {
  std::vector<std::string> parts;
  if (unit.mp > 0) parts.push_back(fmt::format("{} MP", unit.mp));
  if (const int bonus = Total(rules, unit, &Traits::bonus); bonus != 0) {
    parts.push_back(fmt::format("attack {:+}", bonus));
  }
  if (const int armour = Total(rules, unit, &Traits::armour); armour != 0) {
    parts.push_back(fmt::format("armour {:+}", armour));
  }
  if (unit.reloading) parts.emplace_back("reloading");
  for (const ItemId item : InventoryOf(unit)) parts.push_back(rules.items[item].name);
  for (uint64_t spells = SpellsOf(rules, unit); spells != 0; spells &= spells - 1) {
    const int spell = std::countr_zero(spells);
    parts.push_back(
        fmt::format("casts {} for {} MP", rules.spells[spell].name, SpellCost(rules, unit, spell)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Scene SceneOfRoom(const Rules& rules, const State& state) {
  using Kind = Scene::Thing::Kind;
  Scene scene = {kSide, kSide};
  for (const Tile tile : Tiles(state.walls))
    scene.things.push_back({tile, Kind::kWall, "", "wall"});
  for (const Tile tile : Tiles(state.Items())) {
    scene.things.push_back({.cell = tile,
                            .kind = Kind::kItem,
                            .symbol = std::string(1, ItemSymbol(rules, state, tile)),
                            .name = rules.items[state.ItemAt(tile)].name,
                            .detail = Has(state.Chests(), tile) ? "in a chest" : ""});
  }
  for (const Tile tile : Tiles(state.Units())) {
    const Unit& unit = state.UnitAt(tile);
    const UnitKind& kind = rules.units[unit.kind];
    scene.things.push_back({tile, PieceOf(state.TeamAt(tile)),
                            kind.rank == Rank::kHero ? "@" : SymbolOf(kind.name, kind.symbol),
                            kind.name, unit.hp, unit.max_hp, DetailOf(rules, unit)});
  }
  scene.notes.push_back(fmt::format("A {} room, ply {} of {}, {} gold", Name(state.room),
                                    state.plies, rules.max_plies, state.gold[0]));
  return scene;
}

Gesture GestureOfAction(const Rules& rules, Action action) {
  if (action.verb() == Verb::kPass) return {.label = "pass"};
  Gesture gesture = {action.from(), action.to()};
  if (action.verb() == Verb::kStrike) gesture.label = "strike";
  if (action.verb() == Verb::kCast) gesture.label = "cast " + rules.spells[action.what()].name;
  if (action.verb() == Verb::kUse) gesture.label = "use " + rules.items[action.what()].name;
  return gesture;
}

}  // namespace alea::dungeon
