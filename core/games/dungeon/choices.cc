#include "alea/core/games/dungeon/choices.h"

#include <algorithm>

#include "alea/core/games/dungeon/effects.h"
#include "alea/core/games/dungeon/explorer.h"
#include "alea/core/games/dungeon/party.h"

namespace alea::dungeon {
namespace {

template <typename List>
void RemoveOne(List& list, uint8_t id) {
  std::shift_left(std::ranges::find(list, id), list.end(), 1);
  list.pop_back();
}

void ListOffers(const Rules& rules, const RunState& state, Actions& actions) {
  const auto& [room, journey] = state;
  const Unit& hero = room.UnitAt(LeadingHero(rules, room));
  const int gold = room.gold[Index(Player::kWhite)];
  const auto offer = [&](Choice choice, uint8_t what) {
    const Action action(choice, what);
    if (std::ranges::count(actions, action) == 0) actions.push_back(action);
  };
  if (room.room == RoomType::kTavern && hero.hp < hero.max_hp && gold >= rules.heal_price) {
    offer(Choice::kHeal, 0);
  }
  for (const ItemId item : journey.wares) {
    if (gold >= rules.items[item].price && IsOfUse(rules, hero, item)) offer(Choice::kBuy, item);
  }
  for (const KindId kind : journey.recruits) {
    if (gold >= rules.units[kind].price && room.HasRoomIn(Player::kWhite) && room.Free() != 0) {
      offer(Choice::kHire, kind);
    }
  }
  const bool can_deal = journey.deal && IsOfUse(rules, hero, *journey.deal);
  const int max_hp_left = can_deal ? hero.max_hp - rules.items[*journey.deal].deal : 0;
  if (max_hp_left >= kMaxHpToKeep) offer(Choice::kDeal, *journey.deal);
  offer(Choice::kLeave, 0);
  if (max_hp_left > 0) offer(Choice::kDeal, *journey.deal);
}

void CloseShop(Journey& journey) {
  journey.phase = Phase::kDoors;
  journey.wares.clear();
  journey.recruits.clear();
  journey.deal.reset();
}

Door DoorOf(Action choice) { return {choice.what(), static_cast<RoomType>(choice.to())}; }

}  // namespace

void ListChoices(const Rules& rules, const RunState& state, Actions& actions) {
  actions.clear();
  if (state.journey.phase == Phase::kShop) return ListOffers(rules, state, actions);
  if (state.journey.phase == Phase::kThreshold) return actions.push_back(Action(Choice::kEnter));
  for (const Door door : state.journey.doors) {
    actions.push_back(Action(Choice::kDoor, door.room, static_cast<int>(door.type)));
  }
}

void ApplyChoice(const Rules& rules, RunState& state, Action choice) {
  auto& [room, journey] = state;
  const Tile tile = LeadingHero(rules, room);
  Unit& hero = room.UnitAt(tile);
  uint16_t& gold = room.gold[Index(Player::kWhite)];
  const uint8_t what = choice.what();
  switch (choice.choice()) {
    case Choice::kHeal:
      gold -= rules.heal_price;
      hero.GainHp(1);
      break;
    case Choice::kBuy:
      gold -= rules.items[what].price;
      GiveItem(rules, what, hero, gold);
      RemoveOne(journey.wares, what);
      break;
    case Choice::kHire:
      gold -= rules.units[what].price;
      room.PutUnit(NearestTile(tile, room.Free()), Player::kWhite, NewUnit(rules, what));
      RemoveOne(journey.recruits, what);
      break;
    case Choice::kDeal:
      TakeDeal(rules, what, hero, gold);
      journey.deal.reset();
      break;
    case Choice::kLeave:
      return CloseShop(journey);
    case Choice::kDoor:
    case Choice::kEnter:
      if (DoorOpenedBy(journey, choice)) return;
      journey.phase = Phase::kThreshold;
      journey.heading = DoorOf(choice);
      return;
  }
  CloseIdleShop(rules, state);
}

std::optional<Door> DoorOpenedBy(const Journey& journey, Action choice) {
  if (journey.phase == Phase::kThreshold) return journey.heading;
  if (journey.phase == Phase::kDoors && journey.doors.size() == 1) return DoorOf(choice);
  return std::nullopt;
}

void CloseIdleShop(const Rules& rules, RunState& state) {
  Actions actions;
  ListOffers(rules, state, actions);
  if (actions.size() == 1) CloseShop(state.journey);
}

std::string FormatChoice(const Content& content, Action choice) {
  switch (choice.choice()) {
    case Choice::kHeal:
      return "heal";
    case Choice::kBuy:
      return "buy:" + content.items[choice.what()].name;
    case Choice::kHire:
      return "hire:" + content.units[choice.what()].name;
    case Choice::kDeal:
      return "deal:" + content.items[choice.what()].name;
    case Choice::kLeave:
      return "leave";
    case Choice::kEnter:
      return "enter";
    case Choice::kDoor:
      break;
  }
  const Door door = DoorOf(choice);
  return door.IsStairs() ? "stairs" : fmt::format("door:{}:{}", door.room, Name(door.type));
}

std::string DescribeChoice(const Rules& rules, Action choice) {
  const uint8_t what = choice.what();
  switch (choice.choice()) {
    case Choice::kHeal:
      return fmt::format("heal 1 HP for {} gold", rules.heal_price);
    case Choice::kBuy:
      return fmt::format("buy {} for {} gold", rules.items[what].name, rules.items[what].price);
    case Choice::kHire:
      return fmt::format("hire {} for {} gold", rules.units[what].name, rules.units[what].price);
    case Choice::kDeal:
      return fmt::format("take {} for {} maximum HP", rules.items[what].name,
                         rules.items[what].deal);
    case Choice::kLeave:
      return "leave";
    case Choice::kEnter:
      return "open the door";
    case Choice::kDoor:
      break;
  }
  const Door door = DoorOf(choice);
  return door.IsStairs() ? "take the stairs"
                         : fmt::format("go to the {} room {}", Name(door.type), door.room);
}

}  // namespace alea::dungeon
