#include "alea/core/games/dungeon/read_rules.h"

#include <algorithm>
#include <string>

#include "alea/core/games/dungeon/builtin_content.h"
#include "alea/core/games/dungeon/read_content.h"
#include "alea/core/games/dungeon/room.h"
#include "alea/core/games/dungeon/table.h"
#include "alea/core/games/dungeon/trials.h"
#include "alea/core/rules/toml_reader.h"

namespace alea::dungeon {
namespace {

void AddBuiltInContent(Settings& settings) {
  constexpr std::string_view kKey = "content.builtin";
  if (settings.Bool(kKey, true)) {
    for (const ContentFile& file : BuiltInContent()) {
      settings.MergeBeneath(ParseToml(file.toml, fmt::format("the built-in {}", file.name)));
    }
  }
  // The resolved rules hold all of the content, and must not gain what a later release adds.
  settings.Set(kKey, {.text = "false"});
  settings.Bool(kKey, false);
}

Table RoomTable(Settings& settings, RoomType type) {
  return {settings, fmt::format("rooms.{}", Name(type))};
}

RoomRecipe ReadRecipe(const Table& table, RoomType type) {
  RoomRecipe recipe;
  if (HasMonsters(type)) recipe.monsters = table.RangesByFloor("monsters", kTiles);
  recipe.items = table.RangesByFloor("items", kMaxThings);
  recipe.chests = table.RangesByFloor("chests", kMaxThings);
  recipe.decoration = table.RangesByFloor("decoration", kTiles);
  recipe.loot = table.RangesByFloor("loot", kMaxThings);
  recipe.treasures = table.RangesByFloor("treasures", kMaxThings);
  recipe.gold = table.RangesByFloor("gold", kMaxGold);
  if (type == RoomType::kTavern) {
    recipe.wares = table.RangesByFloor("wares", kMaxThings);
    recipe.recruits = table.RangesByFloor("recruits", kMaxThings);
  }
  return recipe;
}

void ReadRun(const Table& table, Rules& rules) {
  rules.floors = table.Int("floors", rules.floors, 1, kMaxFloors);
  rules.rooms = table.Int("rooms", rules.rooms, kMinRooms, kMaxRooms);
  rules.explorer = table.settings().ChoiceOf(table.Key("explorer"), rules.explorer, kExplorerNames);
  rules.party = {table.Id("hero", rules.units, "unit")};
  if (rules.units[rules.party[0]].rank != Rank::kHero) {
    table.Fail("hero", "must name a unit with rank = \"hero\"");
  }
  for (const KindId ally : table.Ids("allies", rules.units, "unit")) {
    if (rules.units[ally].rank != Rank::kCommon || rules.party.size() == kMaxTeam) {
      table.Fail("allies", fmt::format("has '{}', which cannot be placed: the hero takes up to {} "
                                       "allies, and no hero or boss",
                                       rules.units[ally].name, kMaxTeam - 1));
    }
    rules.party.push_back(ally);
  }
}

int MostMonsters(const Rules& rules, RoomType type, int floor) {
  return rules.RecipeOf(type).monsters.At(floor).max + (type == RoomType::kBoss ? 1 : 0);
}

void CheckMonsters(const Table& table, const Rules& rules, RoomType type, int floor) {
  const auto any_of_rank = [&](Rank rank) {
    return std::ranges::any_of(rules.units, [&](const UnitKind& kind) {
      return kind.rank == rank && kind.weights.At(floor) > 0;
    });
  };
  const Range monsters = rules.RecipeOf(type).monsters.At(floor);
  if (type == RoomType::kBattle && monsters.min == 0) {
    table.Fail("monsters", fmt::format("must be at least 1 on floor {}", floor));
  }
  if (MostMonsters(rules, type, floor) > kMaxTeam) {
    table.Fail("monsters",
               fmt::format("cannot be placed on floor {}: a team holds {} units", floor, kMaxTeam));
  }
  if (monsters.max > 0 && !any_of_rank(Rank::kCommon)) {
    table.Fail("monsters",
               fmt::format("cannot be drawn: no common unit has a weight on floor {}", floor));
  }
  if (type == RoomType::kBoss && !any_of_rank(Rank::kBoss)) {
    table.FailWhole(
        fmt::format("needs a unit with rank = \"boss\" and a weight on floor {}", floor));
  }
}

TileSet ReadWalls(const Table& table) {
  const std::vector<Setting> rows = table.List("rows");
  if (rows.size() != kSide) table.Fail("rows", "must list 10 rows, from the top down");
  TileSet walls = 0;
  for (int row = 0; row < kSide; ++row) {
    const Setting& entry = rows[kSide - 1 - row];
    if (entry.text.size() != kSide || entry.text.find_first_not_of(".x") != std::string::npos) {
      table.FailAt(entry, "rows",
                   fmt::format("needs 10 tiles in a row, each '.' or 'x' for a wall, not {}",
                               Quoted(entry.text)));
    }
    for (int column = 0; column < kSide; ++column) {
      if (entry.text[column] == 'x') walls |= Bit(MakeTile(column, row));
    }
  }
  return walls;
}

// Returns how many open tiles are sure to lie far enough from the door for a monster.
int CheckDoors(const Table& table, TileSet walls) {
  int far_tiles = kTiles;
  for (int symmetry = 0; symmetry < 8; ++symmetry) {
    const TileSet open = kAllTiles & ~Turned(walls, symmetry);
    for (const Tile door : kDoorTiles) {
      if (!Has(open, door)) {
        table.Fail("rows", "blocks a door: the two middle tiles of each side must be open");
      }
      if (Connected(door, open) != open) {
        table.Fail("rows", "has tiles that orthogonal steps cannot reach");
      }
      far_tiles = std::min(far_tiles, Count(open & ~Within(door, kSafeSteps)));
    }
  }
  return far_tiles;
}

Layout ReadLayout(const Table& table, const Rules& rules) {
  Layout layout{ReadWalls(table), table.WeightsByFloor("weights")};
  const int far_tiles = CheckDoors(table, layout.walls);
  for (int floor = 1; floor <= rules.floors; ++floor) {
    for (const RoomType type : {RoomType::kBattle, RoomType::kBoss}) {
      const int monsters = MostMonsters(rules, type, floor);
      const int items =
          rules.RecipeOf(type).items.At(floor).max + rules.RecipeOf(type).chests.At(floor).max;
      const bool fits =
          monsters <= far_tiles && monsters + items + kMaxTeam <= kTiles - Count(layout.walls);
      if (fits || layout.weights.At(floor) == 0) continue;
      table.Fail("rows", fmt::format("has too many walls: {} monsters, {} items and a party of {} "
                                     "cannot be placed in a {} room on floor {}",
                                     monsters, items, kMaxTeam, Name(type), floor));
    }
  }
  if (layout.weights.values.empty()) table.FailWhole("is never used; give it weights");
  return layout;
}

// A unit that nothing brings into a room is a mistake; `weights = 0` says that it is meant.
void CheckUnitIsUsed(const Table& table, const Rules& rules, KindId id) {
  const auto summons = [&](const auto& source) {
    return source.effect.kind == Effect::Kind::kSummon && source.effect.summoned == id;
  };
  const UnitKind& kind = rules.units[id];
  const bool summoned =
      std::ranges::any_of(rules.spells, summons) || std::ranges::any_of(rules.items, summons);
  if (!summoned && kind.rank != Rank::kHero && kind.weights.values.empty() && kind.price == 0 &&
      std::ranges::count(rules.party, id) == 0) {
    table.FailWhole(
        "cannot be placed in any room; give it weights or a price, list it in run.allies, or let "
        "a spell summon it");
  }
}

}  // namespace

Rules ReadRules(CombatRule combat, Settings& settings) {
  AddBuiltInContent(settings);
  Rules rules;
  rules.combat = combat;
  rules.max_plies = static_cast<int>(settings.Int("rules.max_plies", rules.max_plies, 1, 60'000));
  rules.chest_gold = Table(settings, "rules").Int("chest_gold", 0, 0, kMaxGold);
  static_cast<Content&>(rules) = ReadContent(settings);
  // A mistyped key is the likelier cause of whatever the checks below would find.
  for (const std::string_view section : {"units.", "items.", "spells."}) {
    settings.RejectUnread("the dungeon", section);
  }
  ReadRun({settings, "run"}, rules);
  ReadTrial({settings, "run"}, rules);
  for (size_t id = 0; id < rules.units.size(); ++id) {
    CheckUnitIsUsed({settings, "units." + rules.units[id].name}, rules, static_cast<KindId>(id));
  }
  for (size_t i = 0; i < rules.recipes.size(); ++i) {
    const auto type = static_cast<RoomType>(i);
    const Table table = RoomTable(settings, type);
    rules.recipes[i] = ReadRecipe(table, type);
    for (int floor = 1; floor <= rules.floors && HasMonsters(type); ++floor) {
      CheckMonsters(table, rules, type, floor);
    }
  }
  rules.heal_price = RoomTable(settings, RoomType::kTavern).Int("heal_price", 1, 0, kMaxGold);
  for (const std::string& name : Table::Names(settings, "layouts", kMaxKinds)) {
    rules.layouts.push_back(ReadLayout({settings, "layouts." + name}, rules));
  }
  return rules;
}

}  // namespace alea::dungeon
