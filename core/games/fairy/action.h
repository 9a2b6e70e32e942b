#pragma once

#include <cstdint>

#include "alea/core/games/fairy/board.h"
#include "alea/core/util/fixed_list.h"

namespace alea::fairy {

// Records store these numbers.
enum class ActionKind : uint8_t {
  kMove = 0,
  // From the king's square to its partner's.
  kCastle = 1,
  kEnPassant = 2,
  // From the lower file to the higher.
  kSwap = 3,
  // These have no squares.
  kRoll = 4,
  kPass = 5,
  kKeep = 6,
  kExchange = 7,
};

class Action {
 public:
  Action() = default;
  constexpr Action(Square from, Square to, ActionKind kind = ActionKind::kMove)
      : code_(from | to << 7 | static_cast<int>(kind) << 14) {}
  constexpr explicit Action(ActionKind kind) : Action(0, 0, kind) {}

  constexpr Action PromotingTo(int type) const {
    Action promoting = *this;
    promoting.code_ |= (type + 1) << 17;
    return promoting;
  }

  constexpr Square from() const { return static_cast<Square>(code_ & 127); }
  constexpr Square to() const { return static_cast<Square>(code_ >> 7 & 127); }
  constexpr ActionKind kind() const { return static_cast<ActionKind>(code_ >> 14 & 7); }
  constexpr uint32_t Code() const { return code_; }

  constexpr bool HasSquares() const { return kind() < ActionKind::kRoll; }
  // One piece goes from `from` to `to`.
  constexpr bool IsPieceMove() const {
    return kind() == ActionKind::kMove || kind() == ActionKind::kEnPassant;
  }
  constexpr bool IsPromotion() const { return code_ >> 17 != 0; }
  constexpr int Promotion() const { return static_cast<int>(code_ >> 17) - 1; }

  friend constexpr bool operator==(Action, Action) = default;

 private:
  uint32_t code_;
};

// No useful bound holds for every game, so the rules offer only as many as there is room for.
inline constexpr int kMaxFairyActions = 1024;
using Actions = FixedList<Action, kMaxFairyActions>;

}  // namespace alea::fairy
