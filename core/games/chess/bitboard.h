#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "alea/core/game/verdict.h"

namespace alea::chess {

// a1 is 0, b1 is 1, and h8 is 63.
using Square = int;
// A set of squares, one bit each.
using Bitboard = uint64_t;

inline constexpr Bitboard kFileA = 0x0101010101010101;
inline constexpr Bitboard kFileH = kFileA << 7;
inline constexpr Bitboard kLightSquares = 0x55AA55AA55AA55AA;

constexpr int FileOf(Square square) { return square & 7; }
constexpr int RankOf(Square square) { return square >> 3; }
constexpr Square MakeSquare(int file, int rank) { return rank * 8 + file; }
// Flips the board for Black, so that each player's home is rank 0.
constexpr Square Relative(Player player, Square square) { return square ^ (Index(player) * 56); }
constexpr int RelativeRank(Player player, Square square) {
  return RankOf(Relative(player, square));
}
// One step of `player`'s pawns.
constexpr int Forward(Player player) { return player == Player::kWhite ? 8 : -8; }

constexpr Bitboard Bit(Square square) { return Bitboard{1} << square; }
constexpr Bitboard RankBits(int rank) { return Bitboard{0xFF} << (8 * rank); }
// Ranks counted from `player`'s home.
constexpr Bitboard RankBits(Player player, int rank) {
  return RankBits(rank ^ (Index(player) * 7));
}
constexpr bool Has(Bitboard set, Square square) { return (set >> square & 1) != 0; }
constexpr bool HasSeveral(Bitboard set) { return (set & (set - 1)) != 0; }
constexpr int Count(Bitboard set) { return std::popcount(set); }
constexpr Square Lowest(Bitboard set) { return std::countr_zero(set); }
constexpr Square Highest(Bitboard set) { return 63 - std::countl_zero(set); }
constexpr Bitboard Shift(Bitboard set, int step) { return step > 0 ? set << step : set >> -step; }

// `for (Square square : Squares(set))`, from a1 upwards.
class Squares {
 public:
  constexpr explicit Squares(Bitboard set) : set_(set) {}

  constexpr Squares begin() const { return *this; }
  static constexpr Squares end() { return Squares(0); }
  constexpr Square operator*() const { return Lowest(set_); }
  constexpr void operator++() { set_ &= set_ - 1; }
  constexpr bool operator==(const Squares&) const = default;

 private:
  Bitboard set_;
};

inline std::string SquareName(Square square) {
  return {static_cast<char>('a' + FileOf(square)), static_cast<char>('1' + RankOf(square))};
}

}  // namespace alea::chess
