#pragma once

#include <cstdint>

#include "alea/core/games/dungeon/tiles.h"
#include "alea/core/util/fixed_list.h"

namespace alea::dungeon {

// Records store these numbers.
enum class Verb : uint8_t {
  kMove = 0,
  // The attacker moves in on a kill.
  kAttack = 1,
  // An attack by reach or by shooting: the attacker stays.
  kStrike = 2,
  kCast = 3,
  kUse = 4,
  kPass = 5,
  // Between battles.
  kChoose = 6,
};

// These too.
enum class Choice : uint8_t { kHeal, kBuy, kHire, kDeal, kLeave, kDoor, kEnter };

class Action {
 public:
  Action() = default;
  // `what` is the spell that is cast or the item that is used.
  constexpr Action(Verb verb, Tile from, Tile to, int what = 0)
      : code_(from | to << 7 | static_cast<int>(verb) << 14 | what << 17) {}
  // `what` is the item, the unit or the room, and `type` that of the room.
  constexpr explicit Action(Choice choice, int what = 0, int type = 0)
      : Action(Verb::kChoose, static_cast<int>(choice), type, what) {}

  constexpr Choice choice() const { return static_cast<Choice>(from()); }
  constexpr Tile from() const { return static_cast<Tile>(code_ & 127); }
  constexpr Tile to() const { return static_cast<Tile>(code_ >> 7 & 127); }
  constexpr Verb verb() const { return static_cast<Verb>(code_ >> 14 & 7); }
  constexpr uint8_t what() const { return static_cast<uint8_t>(code_ >> 17); }
  constexpr uint32_t Code() const { return code_; }

  constexpr bool IsAttack() const { return verb() == Verb::kAttack || verb() == Verb::kStrike; }
  constexpr bool HasEffect() const { return verb() == Verb::kCast || verb() == Verb::kUse; }

  friend constexpr bool operator==(Action, Action) = default;

 private:
  uint32_t code_;
};

// Moves and attacks always fit: 16 units have at most 84 tiles and 8 strikes each. Spells and items
// have no useful bound, so the rules offer only as many of those as there is room for.
inline constexpr int kMaxBattleActions = 2048;
using Actions = FixedList<Action, kMaxBattleActions>;

}  // namespace alea::dungeon
