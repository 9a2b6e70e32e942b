#pragma once

#include <array>

#include "alea/core/dice/rng.h"
#include "alea/core/games/chess/piece.h"

namespace alea::chess {

// From the a-file to the h-file.
using BackRank = std::array<PieceType, 8>;

inline constexpr int kChess960Ranks = 960;
inline constexpr int kUsualRankNumber = 518;
// The sides of the four dice that roll a Chess960 rank.
inline constexpr std::array<int, 4> kChess960Dice = {4, 4, 6, 10};

// By Scharnagl's number, 0 to 959.
BackRank Chess960Rank(int number);
// By the faces of `kChess960Dice`, each from 1.
BackRank Chess960Rank(const std::array<int, 4>& faces);

// One of the 2,880 ranks with bishops on opposite colours and the king anywhere.
BackRank TranscendentalRank(Rng& rng);

}  // namespace alea::chess
