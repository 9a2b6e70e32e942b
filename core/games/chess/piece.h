#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "alea/core/game/verdict.h"

namespace alea::chess {

enum PieceType : uint8_t { kPawn, kKnight, kBishop, kRook, kQueen, kKing, kNoPiece };

inline constexpr std::array<PieceType, 6> kPieceTypes = {kPawn, kKnight, kBishop,
                                                         kRook, kQueen,  kKing};
inline constexpr std::array<std::string_view, 6> kPieceNames = {"pawn", "knight", "bishop",
                                                                "rook", "queen",  "king"};
inline constexpr std::string_view kPieceLetters = "pnbrqk";
// Riisfeldt's points.
inline constexpr std::array<int, 6> kPoints = {1, 3, 3, 5, 9, 15};

// What stands on a square, with the damage that it carries, in one byte.
class Piece {
 public:
  constexpr Piece() = default;
  constexpr Piece(Player owner, PieceType type, int damage = 0)
      : bits_(static_cast<uint8_t>(type | Index(owner) << 3 | damage << 4)) {}

  constexpr PieceType type() const { return static_cast<PieceType>(bits_ & 7); }
  constexpr Player owner() const { return static_cast<Player>(bits_ >> 3 & 1); }
  constexpr int damage() const { return bits_ >> 4; }
  constexpr uint8_t bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == kNoPiece; }

  // Upper case for White, as in FEN.
  constexpr char Letter() const {
    return static_cast<char>(kPieceLetters[type()] - (owner() == Player::kWhite ? 'a' - 'A' : 0));
  }

  friend constexpr bool operator==(Piece, Piece) = default;

 private:
  uint8_t bits_ = kNoPiece;
};

}  // namespace alea::chess
