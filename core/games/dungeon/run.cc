#include "alea/core/games/dungeon/run.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "alea/core/games/dungeon/effects.h"
#include "alea/core/games/dungeon/explorer.h"

namespace alea::dungeon {
namespace {

bool IsAtBoss(const Run& run) { return run.floor.places()[run.room].type == RoomType::kBoss; }

// "From the tavern room: gold -18, +sword, +knight". Empty if nothing changed.
std::string JournalLine(const Rules& rules, RoomType room, const Party& before,
                        const Party& after) {
  std::vector<std::string> changes;
  const auto add_number = [&](std::string_view name, int change) {
    if (change != 0) changes.push_back(fmt::format("{} {:+}", name, change));
  };
  add_number("gold", after.gold - before.gold);
  add_number("HP", after.hero.hp - before.hero.hp);
  add_number("maximum HP", after.hero.max_hp - before.hero.max_hp);
  add_number("MP", after.hero.mp - before.hero.mp);
  std::vector<ItemId> old_items = InventoryOf(before.hero);
  for (const ItemId item : InventoryOf(after.hero)) {
    if (const auto old = std::ranges::find(old_items, item); old != old_items.end()) {
      old_items.erase(old);
    } else {
      changes.push_back('+' + rules.items[item].name);
    }
  }
  for (size_t i = before.allies.size(); i < after.allies.size(); ++i) {
    changes.push_back('+' + rules.units[after.allies[i].kind].name);
  }
  if (changes.empty()) return "";
  return fmt::format("From the {} room: {}\n", Name(room), fmt::join(changes, ", "));
}

// Enters `run.room`, and goes on through the rooms without monsters. One always has some: the
// boss's.
State ExploreFrom(const Rules& rules, Run& run, Party party) {
  while (true) {
    Room room = run.floor.Generate(rules, run.room);
    const int entry = run.floor.places()[run.room].entry;
    if (HasMonsters(room.state.room)) {
      Enter(party, entry, room.state);
      return room.state;
    }
    const Party before = party;
    CollectItems(rules, room.state, kDoorTiles[entry], party);
    TakeLoot(rules, room, party);
    Trade(rules, room, party);
    run.journal += JournalLine(rules, room.state.room, before, party);
    run.cleared |= RoomBit(run.room);
    run.room = ChooseRoom(rules.explorer, run.floor, run.room, run.cleared);
  }
}

}  // namespace

Verdict JudgeRun(const Rules& rules, const Run& run, const State& state, Verdict battle) {
  if (battle.result == Result::kBlackWins) return battle;
  if (!battle.IsOver()) return {};
  for (const Tile tile : Tiles(state.Team(Player::kBlack))) {
    if (rules.units[state.UnitAt(tile).kind].rank == Rank::kBoss) return kStalled;
  }
  return IsAtBoss(run) && run.floor.number() == rules.floors ? kDungeonCleared : Verdict{};
}

State FirstBattle(const Rules& rules, Run& run) { return ExploreFrom(rules, run, NewParty(rules)); }

State NextBattle(const Rules& rules, Run& run, State ended) {
  const bool won = ended.Team(Player::kBlack) == 0;
  const Tile hero_tile = LeadingHero(rules, ended);
  Party party = Leave(rules, ended);
  const Party before = party;
  if (won) {
    AddGold(party.gold, ended.gold[Index(Player::kBlack)]);
    TakeLoot(rules, run.floor.Generate(rules, run.room), party);
  }
  CollectItems(rules, ended, hero_tile, party);
  if (IsAtBoss(run)) {
    run = {run.seed, Floor(rules, run.seed, run.floor.number() + 1)};
  } else {
    run.cleared |= RoomBit(run.room);
    run.room = ChooseRoom(rules.explorer, run.floor, run.room, run.cleared);
  }
  run.journal = JournalLine(rules, ended.room, before, party);
  return ExploreFrom(rules, run, party);
}

}  // namespace alea::dungeon
