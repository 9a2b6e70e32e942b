#include "alea/core/games/dungeon/explorer.h"

#include <algorithm>
#include <vector>

#include "alea/core/games/dungeon/effects.h"

namespace alea::dungeon {
namespace {

bool Pay(Party& party, int price) {
  if (party.gold < price) return false;
  party.gold -= price;
  return true;
}

// The dearest useful item's tile, and the lowest among equals.
std::optional<Tile> NextItem(const Rules& rules, const State& room, const Unit& hero) {
  const auto price = [&](Tile tile) { return rules.items[room.ItemAt(tile)].price; };
  std::optional<Tile> best;
  for (const Tile tile : Tiles(room.Items())) {
    if (IsOfUse(rules, hero, room.ItemAt(tile)) && (!best || price(tile) > price(*best))) {
      best = tile;
    }
  }
  return best;
}

}  // namespace

bool IsOfUse(const Rules& rules, const Unit& hero, ItemId item) {
  return rules.items[item].type == ItemType::kInstant ||
         (CanStow(rules, hero, item) && std::ranges::count(hero.worn, item) == 0);
}

std::vector<int> ClosedRooms(Explorer explorer, const Floor& floor, int here, RoomSet cleared) {
  // A breadth-first search through the cleared rooms, which lists the closed doors by distance.
  std::vector<int> queue = {here};
  std::vector<int> closed;
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const std::optional<int> behind : floor.places()[queue[next]].doors) {
      if (!behind || std::ranges::count(queue, *behind) > 0) continue;
      ((cleared & RoomBit(*behind)) != 0 ? queue : closed).push_back(*behind);
    }
  }
  std::ranges::stable_partition(closed, [&](int room) {
    return (floor.places()[room].type == RoomType::kBoss) == (explorer == Explorer::kHasty);
  });
  return closed;
}

void CollectItems(const Rules& rules, State& room, Tile start, Party& party) {
  Tile here = start;
  room.gold[Index(Player::kWhite)] = party.gold;
  room.PutUnit(here, Player::kWhite, party.hero);
  while (const std::optional<Tile> goal = NextItem(rules, room, room.UnitAt(here))) {
    auto walk = ShortestWalk(here, *goal, room.Free() | Bit(*goal));
    if (!walk) walk = ShortestWalk(here, *goal, ~room.walls);
    if (!walk) {
      // Only a position written by hand can wall an item in.
      room.TakeItem(*goal);
      continue;
    }
    for (const Tile step : *walk) {
      StepTo(rules, room, here, step);
      here = step;
    }
  }
  party.hero = room.TakeUnit(here);
  party.gold = room.gold[Index(Player::kWhite)];
}

void TakeLoot(const Rules& rules, const Room& room, Party& party) {
  AddGold(party.gold, room.gold);
  for (const ItemId item : DearestFirst(rules.items, room.loot)) {
    if (IsOfUse(rules, party.hero, item)) GiveItem(rules, item, party.hero, party.gold);
  }
}

void TakeDeal(const Rules& rules, ItemId item, Unit& hero, uint16_t& purse) {
  hero.max_hp -= rules.items[item].deal;
  hero.hp = std::min(hero.hp, hero.max_hp);
  GiveItem(rules, item, hero, purse);
}

void Trade(const Rules& rules, const Room& room, Party& party) {
  Unit& hero = party.hero;
  if (room.state.room == RoomType::kTavern) {
    while (hero.hp < hero.max_hp && Pay(party, rules.heal_price)) hero.GainHp(1);
  }
  for (const ItemId item : DearestFirst(rules.items, room.wares)) {
    if (IsOfUse(rules, hero, item) && Pay(party, rules.items[item].price)) {
      GiveItem(rules, item, hero, party.gold);
    }
  }
  for (const KindId kind : DearestFirst(rules.units, room.recruits)) {
    if (party.allies.size() + 1 < kMaxTeam && Pay(party, rules.units[kind].price)) {
      party.allies.push_back(NewUnit(rules, kind));
    }
  }
  if (room.deal && IsOfUse(rules, hero, *room.deal) &&
      hero.max_hp - rules.items[*room.deal].deal >= kMaxHpToKeep) {
    TakeDeal(rules, *room.deal, hero, party.gold);
  }
}

}  // namespace alea::dungeon
