#include "alea/core/games/dungeon/effects.h"

#include <algorithm>

namespace alea::dungeon {
namespace {

using Kind = Effect::Kind;

template <typename Predicate>
TileSet UnitsWhere(const State& state, TileSet units, Predicate holds) {
  for (const Tile tile : Tiles(units)) {
    if (!holds(state.UnitAt(tile))) units ^= Bit(tile);
  }
  return units;
}

void ApplyGift(const Effect& gift, Unit& unit, uint16_t& purse) {
  if (gift.kind == Kind::kVigour) {
    unit.max_hp = static_cast<uint8_t>(std::min(unit.max_hp + gift.amount, kMaxHp));
  }
  if (gift.kind == Kind::kHeal || gift.kind == Kind::kVigour) unit.GainHp(gift.amount);
  if (gift.kind == Kind::kMana) unit.GainMp(gift.amount);
  if (gift.kind == Kind::kGold) AddGold(purse, gift.amount);
}

void PutCopy(State& state, Tile tile, Player team, Unit unit) {
  unit.copy = true;
  unit.reloading = false;
  state.PutUnit(tile, team, unit);
}

}  // namespace

TileSet TargetsOf(const Rules& rules, const State& state, Tile user, const Effect& effect) {
  const Player team = state.TeamAt(user);
  const TileSet in_range = Within(user, effect.range);
  const TileSet allies = in_range & state.Team(team);
  const TileSet enemies = in_range & state.Team(Opponent(team));
  const auto if_room = [&](Player in, TileSet set) { return state.HasRoomIn(in) ? set : 0; };
  const auto common = [&](const Unit& unit) {
    return rules.units[unit.kind].rank == Rank::kCommon;
  };
  switch (effect.kind) {
    case Kind::kDamage:
      return enemies;
    case Kind::kSlay:
      return UnitsWhere(state, enemies, common);
    case Kind::kConvert:
      return UnitsWhere(state, if_room(team, enemies) | if_room(Opponent(team), allies ^ Bit(user)),
                        common);
    case Kind::kDuplicate:
      return state.Free() == 0 ? 0 : if_room(team, allies) | if_room(Opponent(team), enemies);
    case Kind::kSummon:
      return if_room(team, in_range & state.Free());
    case Kind::kTeleport:
      return in_range & state.Free();
    case Kind::kHeal:
      return UnitsWhere(state, allies, [](const Unit& unit) { return unit.hp < unit.max_hp; });
    case Kind::kMana:
      return UnitsWhere(state, allies, [](const Unit& unit) { return unit.mp < kMaxMp; });
    case Kind::kVigour:
      return UnitsWhere(state, allies, [](const Unit& unit) { return unit.hp < kMaxHp; });
    case Kind::kGold:
      break;
  }
  return Bit(user);
}

void ApplyEffect(const Rules& rules, State& state, Action action) {
  Unit& user = state.UnitAt(action.from());
  if (action.verb() == Verb::kCast) {
    user.mp -= SpellCost(rules, user, action.what());
  } else {
    user.pack.Remove(action.what());
  }
  const Effect& effect = EffectOf(rules, action);
  const Tile target = action.to();
  switch (effect.kind) {
    case Kind::kDamage: {
      const int power = action.verb() == Verb::kCast ? Total(rules, user, &Traits::spell_power) : 0;
      user.GainHp(effect.drain);
      for (const Tile tile : Tiles(Within(target, effect.radius) & state.Units())) {
        const int ward = Total(rules, state.UnitAt(tile), &Traits::ward);
        Wound(state, tile, std::max(effect.amount + power - ward, 1));
      }
      break;
    }
    case Kind::kSlay:
      Wound(state, target, kMaxHp);
      break;
    case Kind::kConvert: {
      const Player new_team = Opponent(state.TeamAt(target));
      state.PutUnit(target, new_team, state.TakeUnit(target));
      break;
    }
    case Kind::kDuplicate:
      PutCopy(state, NearestTile(target, state.Free()), state.TeamAt(target), state.UnitAt(target));
      break;
    case Kind::kSummon:
      PutCopy(state, target, state.mover, NewUnit(rules, effect.summoned));
      break;
    case Kind::kTeleport:
      state.ShiftUnit(action.from(), target);
      break;
    default:
      ApplyGift(effect, state.UnitAt(target), state.gold[Index(state.mover)]);
  }
}

void GiveItem(const Content& content, ItemId item, Unit& unit, uint16_t& purse) {
  if (content.items[item].type == ItemType::kInstant) {
    ApplyGift(content.items[item].effect, unit, purse);
  } else {
    Stow(content, unit, item);
  }
}

void AddGold(uint16_t& purse, int amount) {
  purse = static_cast<uint16_t>(std::min(purse + amount, kMaxGold));
}

void StepTo(const Rules& rules, State& state, Tile from, Tile to) {
  if (Has(state.Items(), to)) {
    uint16_t& purse = state.gold[Index(state.TeamAt(from))];
    if (Has(state.Chests(), to)) AddGold(purse, rules.chest_gold);
    GiveItem(rules, state.TakeItem(to), state.UnitAt(from), purse);
  }
  state.ShiftUnit(from, to);
}

void DropInventory(State& state, const Unit& slain, Tile tile) {
  if (slain.copy) return;
  const auto drop = [&](ItemId item) {
    if (state.Free() != 0) state.PutItem(NearestTile(tile, state.Free()), item);
  };
  std::ranges::for_each(slain.worn, drop);
  std::ranges::for_each(slain.pack, drop);
}

int Wound(State& state, Tile tile, int damage) {
  Unit& unit = state.UnitAt(tile);
  if (damage < unit.hp) {
    unit.hp -= damage;
    return 0;
  }
  const Unit slain = state.TakeUnit(tile);
  DropInventory(state, slain, tile);
  return damage - slain.hp;
}

}  // namespace alea::dungeon
