#pragma once

#include <cstdint>

#include "alea/core/games/chess/bitboard.h"
#include "alea/core/games/chess/piece.h"

namespace alea::chess {

// Records store these numbers.
enum class ActionKind : uint8_t {
  kMove = 0,
  // From the king's square to the rook's.
  kCastle = 1,
  kEnPassant = 2,
  // From the lower file to the higher.
  kSwap = 3,
  kPromoteKnight = 4,
  kPromoteBishop = 5,
  kPromoteRook = 6,
  kPromoteQueen = 7,
  // These have no squares.
  kKeep = 8,
  kExchange = 9,
  kPass = 10,
};

class Action {
 public:
  Action() = default;
  constexpr Action(Square from, Square to, ActionKind kind = ActionKind::kMove)
      : code_(static_cast<uint16_t>(from | to << 6 | static_cast<int>(kind) << 12)) {}
  constexpr explicit Action(ActionKind kind) : Action(0, 0, kind) {}

  constexpr Square from() const { return code_ & 63; }
  constexpr Square to() const { return code_ >> 6 & 63; }
  constexpr ActionKind kind() const { return static_cast<ActionKind>(code_ >> 12); }
  constexpr uint32_t Code() const { return code_; }

  constexpr bool HasSquares() const { return kind() < ActionKind::kKeep; }
  // One man goes from `from` to `to`.
  constexpr bool IsPieceMove() const {
    return HasSquares() && kind() != ActionKind::kCastle && kind() != ActionKind::kSwap;
  }
  constexpr bool IsPromotion() const { return code_ >> 14 == 1; }
  constexpr PieceType Promotion() const {
    return static_cast<PieceType>(kKnight + (code_ >> 12 & 3));
  }

  friend constexpr bool operator==(Action, Action) = default;

 private:
  uint16_t code_;
};

// At most 16 pieces can reach a square, so moves are at most 48 squares times 16; promotions,
// castling and swaps add fewer than 128. Shecs positions do pass the usual 256.
inline constexpr int kMaxBoardActions = 896;

}  // namespace alea::chess
