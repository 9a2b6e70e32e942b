#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "alea/core/game/verdict.h"
#include "alea/core/util/wide_bits.h"

namespace alea::fairy {

inline constexpr int kMaxFiles = 12;
inline constexpr int kMaxRanks = 10;
inline constexpr int kMaxSquares = kMaxFiles * kMaxRanks;

// a1 is 0, b1 is 1 and a2 is 12, whatever the board's size.
using Square = int;
// A set of squares, one bit each.
using Set = wide::Bits;
using Squares = wide::Places;
using wide::Bit;
using wide::Count;
using wide::Has;
using wide::HasSeveral;
using wide::Highest;
using wide::Lowest;

inline constexpr std::array<Player, 2> kColours = {Player::kWhite, Player::kBlack};
template <typename T>
using ByColour = std::array<T, 2>;

constexpr int FileOf(Square square) { return square % kMaxFiles; }
constexpr int RankOf(Square square) { return square / kMaxFiles; }
constexpr Square MakeSquare(int file, int rank) { return rank * kMaxFiles + file; }

inline std::string SquareName(Square square) {
  return static_cast<char>('a' + FileOf(square)) + std::to_string(RankOf(square) + 1);
}

// The squares that the straight line from one square to another passes exactly.
using BetweenTable = std::array<std::array<Set, kMaxSquares>, kMaxSquares>;
const BetweenTable& Betweens();

struct Board {
  int files = 8;
  int ranks = 8;

  int Size() const { return files * ranks; }
  bool Contains(int file, int rank) const {
    return file >= 0 && file < files && rank >= 0 && rank < ranks;
  }
  // Flips the board for Black, so that each player's home is rank 0.
  Square Relative(Player player, Square square) const {
    return MakeSquare(FileOf(square), RelativeRank(player, square));
  }
  int RelativeRank(Player player, Square square) const {
    return player == Player::kWhite ? RankOf(square) : ranks - 1 - RankOf(square);
  }
  Set Relative(Player player, Set set) const;
  // Counted from `player`'s home.
  Set Rank(Player player, int rank) const {
    return ((Set{1} << files) - 1) << Relative(player, MakeSquare(0, rank));
  }
  Set All() const;
  // In lower case. Nothing for a square that is not on this board.
  std::optional<Square> ParseSquare(std::string_view name) const;

  friend bool operator==(const Board&, const Board&) = default;
};

}  // namespace alea::fairy
