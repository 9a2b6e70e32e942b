#pragma once

// What rooms are filled with: units, items and spells. Each kind's number is its place in the
// alphabetical order of its table.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/games/combat/combat.h"
#include "alea/core/games/dungeon/pattern.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::dungeon {

using KindId = uint8_t;
using ItemId = uint8_t;

// Units and items each.
inline constexpr int kMaxKinds = 250;
inline constexpr int kMaxSpells = 64;
inline constexpr int kMaxTeam = 16;
inline constexpr int kMaxWorn = 6;
inline constexpr int kMaxPack = 4;
inline constexpr int kMaxHp = 99;
inline constexpr int kMaxMp = 99;
inline constexpr int kMaxGold = 9999;

// A value for each floor. The last one holds for all deeper floors; with none, the value is zero.
template <typename T>
struct ByFloor {
  std::vector<T> values;

  // Floors count from 1.
  T At(int floor) const {
    return values.empty() ? T{} : values[std::min<size_t>(floor, values.size()) - 1];
  }
};

using Weights = ByFloor<int>;

// What a spell or an item does. The order is that of the net's classes of action.
struct Effect {
  enum class Kind : uint8_t {
    kDamage,
    kSlay,
    kConvert,
    kDuplicate,
    kSummon,
    kTeleport,
    kHeal,
    kMana,
    kVigour,
    kGold,
  };
  static constexpr std::array<std::string_view, 10> kNames = {
      "damage",   "slay", "convert", "duplicate", "summon",
      "teleport", "heal", "mana",    "vigour",    "gold"};

  Kind kind = Kind::kHeal;
  int amount = 0;
  // In king steps: from the user to the target, and from the target to others whom damage hits.
  int range = 0;
  int radius = 0;
  KindId summoned = 0;
  // The HP that damage gives its user.
  int drain = 0;

  // It takes HP or a unit from the target's team.
  bool IsHostile() const { return kind <= Kind::kConvert; }
  // It only adds to one unit or its purse, so it can be an instant item's.
  bool IsGift() const { return kind >= Kind::kHeal; }
};

struct Spell {
  std::string name;
  int cost = 0;
  Effect effect;
};

// What a unit has by birth, and what a worn item adds to that.
struct Traits {
  // For moving and attacking, for moving alone, and for attacking alone.
  Pattern moves;
  Pattern quiet_moves;
  Pattern attacks;
  bool has_moves = false;
  // A bit for each spell.
  uint64_t spells = 0;
  int bonus = 0;
  int armour = 0;
  // Gained by each kill in an attack.
  int kill_hp = 0;
  int kill_mp = 0;
  int kill_gold = 0;
  // Gained after each battle of a run.
  int rest_hp = 0;
  int rest_mp = 0;
  // Added to the damage of its spells.
  int spell_power = 0;
  // Taken off the damage of spells and items, down to 1.
  int ward = 0;
  // Dealt to a neighbour whose attack harms it.
  int thorns = 0;
};

enum class ItemType : uint8_t { kInstant, kUsable, kWearable };
inline constexpr std::array<std::string_view, 3> kItemTypeNames = {"instant", "usable", "wearable"};

struct ItemKind {
  std::string name;
  ItemType type = ItemType::kInstant;
  // Of an instant or a usable item.
  Effect effect;
  // Of a wearable. Its weapon, if any, replaces the wearer's.
  Traits traits;
  const Weapon* weapon = nullptr;
  bool keen = false;
  bool advantage = false;

  // How often it lies on the ground, and how often it is a treasure.
  Weights weights;
  Weights treasure_weights;
  // In a tavern in gold, and from a spirit in maximum HP. At 0 it is not on offer.
  int price = 0;
  int deal = 0;
};

enum class Rank : uint8_t { kCommon, kHero, kBoss };
inline constexpr std::array<std::string_view, 3> kRankNames = {"common", "hero", "boss"};

struct UnitKind {
  std::string name;
  char symbol = '?';
  Rank rank = Rank::kCommon;
  int points = 1;
  int hp = 1;
  int max_hp = 1;
  int mp = 0;
  int slots = 0;
  std::vector<ItemId> items;
  Traits traits;
  // For `wounds` and for `xd6h`.
  Combatant combatant;
  int dice = 1;

  // How often it is drawn as a monster or, if it is one, as the boss.
  Weights weights;
  // As an ally in a tavern. At 0 it is not on offer.
  int price = 0;
};

struct Content {
  std::vector<UnitKind> units;
  std::vector<ItemKind> items;
  std::vector<Spell> spells;
};

// The number of the kind with this name. Throws `InputError` with the nearest name; `what` says
// what was looked for.
template <typename Kind>
uint8_t IdOf(const std::vector<Kind>& kinds, std::string_view name, std::string_view what) {
  const auto found = std::ranges::find(kinds, name, &Kind::name);
  if (found != kinds.end()) return static_cast<uint8_t>(found - kinds.begin());
  std::vector<std::string_view> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &Kind::name);
  if (names.empty()) throw InputError("unknown {} {}; there are none", what, Quoted(name));
  throw InputError("{}", UnknownName(what, name, names));
}

}  // namespace alea::dungeon
