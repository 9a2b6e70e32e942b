#include "alea/core/games/dungeon/run.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "alea/core/games/dungeon/choices.h"
#include "alea/core/games/dungeon/effects.h"
#include "alea/core/games/dungeon/explorer.h"
#include "alea/core/games/dungeon/trials.h"

namespace alea::dungeon {
namespace {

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

void MoveOn(const Rules& rules, Run& run, Door door, Party& party) {
  if (door.IsStairs()) {
    run = {run.seed, Floor(rules, run.seed, run.floor.number() + 1)};
    GiveTrial(rules, party);
  } else {
    run.cleared |= RoomBit(run.room);
    run.room = door.room;
  }
}

void OpenShop(const Rules& rules, const Room& room, RunState& state) {
  Journey& journey = state.journey;
  journey.phase = Phase::kShop;
  for (const ItemId item : DearestFirst(rules.items, room.wares)) journey.wares.push_back(item);
  for (const KindId kind : DearestFirst(rules.units, room.recruits)) {
    journey.recruits.push_back(kind);
  }
  journey.deal = room.deal;
  CloseIdleShop(rules, state);
}

// Enters `run.room`, and goes on while there is nothing to decide. One room always has monsters:
// the boss's.
RunState ExploreFrom(const Rules& rules, Run& run, Party party, Result last_battle) {
  const bool by_rule = rules.explorer != Explorer::kAgent;
  while (true) {
    Room room = run.floor.Generate(rules, run.room);
    const int entry = run.floor.places()[run.room].entry;
    if (HasMonsters(room.state.room)) {
      Enter(party, entry, room.state);
      return {room.state, JourneyOf(rules, run)};
    }
    const Party before = party;
    CollectItems(rules, room.state, kDoorTiles[entry], party);
    TakeLoot(rules, room, party);
    if (by_rule) Trade(rules, room, party);
    run.journal += JournalLine(rules, room.state.room, before, party);
    RunState state = {room.state, JourneyOf(rules, run)};
    if (!by_rule) {
      Enter(party, entry, state.room);
      state.journey.last_battle = last_battle;
      OpenShop(rules, room, state);
      if (state.journey.phase == Phase::kShop || state.journey.doors.size() > 1) return state;
    }
    MoveOn(rules, run, state.journey.doors[0], party);
  }
}

}  // namespace

Journey JourneyOf(const Rules& rules, const Run& run) {
  const std::vector<Floor::Place>& places = run.floor.places();
  const RoomSet behind = run.cleared | RoomBit(run.room);
  Journey journey = {.floor = static_cast<uint8_t>(run.floor.number())};
  if (places[run.room].type == RoomType::kBoss) {
    journey.doors.push_back({0, RoomType::kStart});
    return journey;
  }
  for (int room = 0; room < std::ssize(places); ++room) {
    if (HasMonsters(places[room].type) && (behind & RoomBit(room)) == 0) ++journey.battles_left;
  }
  for (const int room : ClosedRooms(rules.explorer, run.floor, run.room, behind)) {
    journey.doors.push_back({static_cast<uint8_t>(room), places[room].type});
  }
  return journey;
}

RunState BeginRun(const Rules& rules, Run& run) {
  Party party = NewParty(rules);
  GiveTrial(rules, party);
  return ExploreFrom(rules, run, party, Result::kUnfinished);
}

RunState OpenDoor(const Rules& rules, Run& run, RunState state, Door door) {
  State& left = state.room;
  const Tile hero_tile = LeadingHero(rules, left);
  Party party = Leave(rules, left);
  const Party before = party;
  if (HasMonsters(left.room)) {
    if (state.journey.last_battle == Result::kWhiteWins) {
      AddGold(party.gold, left.gold[Index(Player::kBlack)]);
      TakeLoot(rules, run.floor.Generate(rules, run.room), party);
    }
    CollectItems(rules, left, hero_tile, party);
    Rest(rules, party);
  }
  const std::string line = JournalLine(rules, left.room, before, party);
  MoveOn(rules, run, door, party);
  run.journal = line;
  return ExploreFrom(rules, run, party, state.journey.last_battle);
}

}  // namespace alea::dungeon
