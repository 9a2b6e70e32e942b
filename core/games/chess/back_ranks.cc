#include "alea/core/games/chess/back_ranks.h"

#include <algorithm>
#include <utility>

namespace alea::chess {
namespace {

// Puts a piece on the free square that has `skipped` free squares to its left.
void Place(BackRank& rank, PieceType type, int skipped) {
  for (PieceType& square : rank) {
    if (square == kNoPiece && skipped-- == 0) square = type;
  }
}

// `knights` are two of the five squares that bishops and queen leave free.
BackRank Arrange(int dark_bishop, int light_bishop, int queen, std::pair<int, int> knights) {
  BackRank rank;
  rank.fill(kNoPiece);
  rank[2 * dark_bishop] = kBishop;
  rank[2 * light_bishop + 1] = kBishop;
  Place(rank, kQueen, queen);
  Place(rank, kKnight, std::max(knights.first, knights.second));
  Place(rank, kKnight, std::min(knights.first, knights.second));
  for (const PieceType type : {kRook, kKing, kRook}) Place(rank, type, 0);
  return rank;
}

}  // namespace

BackRank Chess960Rank(int number) {
  constexpr std::pair<int, int> kKnights[] = {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 2},
                                              {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}};
  return Arrange(number / 4 % 4, number % 4, number / 16 % 6, kKnights[number / 96]);
}

BackRank Chess960Rank(const std::array<int, 4>& faces) {
  const int knight = (faces[3] - 1) % 5;
  const int gap = faces[3] <= 5 ? 1 : 2;
  return Arrange(faces[0] - 1, faces[1] - 1, faces[2] - 1, {knight, (knight + gap) % 5});
}

BackRank TranscendentalRank(Rng& rng) {
  // Each Chess960 rank stands for three: the king may trade places with either rook.
  BackRank rank = Chess960Rank(static_cast<int>(rng.Below(kChess960Ranks)));
  std::ranges::replace(rank, kKing, kRook);
  auto skipped = static_cast<int>(rng.Below(3));
  for (PieceType& square : rank) {
    if (square == kRook && skipped-- == 0) square = kKing;
  }
  return rank;
}

}  // namespace alea::chess
