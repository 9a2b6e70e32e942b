#pragma once

#include <cstdint>

#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"
#include "alea/core/util/fixed_list.h"

namespace alea::chess {

using Actions = FixedList<Action, kMaxBoardActions>;

// Replaces the list's contents. Draws by rule are ignored.
void GenerateActions(const Rules& rules, const State& state, Actions& actions);
// The attacks and promotions among them, in the same order.
void GenerateAttacksAndPromotions(const Rules& rules, const State& state, Actions& actions);
// As many as `GenerateActions` would list, without listing them.
int CountActions(const Rules& rules, const State& state);

// In check with no safe move, under a check rule that knows mate.
bool IsMated(const Rules& rules, const State& state);

// Unsets the en passant square unless that attack is legal. The checkers must be up to date.
void DropUnusableEnPassant(const Rules& rules, State& state);

// The squares from which chess, unlike Chess960, lets a rook castle with the kings where they are.
inline Bitboard UsualCastlingRooks(const State& state) {
  Bitboard rooks = 0;
  for (const Player owner : {Player::kWhite, Player::kBlack}) {
    if (FileOf(state.King(owner)) == 4) rooks |= RankBits(owner, 0) & (kFileA | kFileH);
  }
  return rooks;
}

// Where king and rook stand after castling.
inline Square CastledKing(Action castle) {
  return MakeSquare(castle.to() > castle.from() ? 6 : 2, RankOf(castle.from()));
}
inline Square CastledRook(Action castle) {
  return MakeSquare(castle.to() > castle.from() ? 5 : 3, RankOf(castle.from()));
}

}  // namespace alea::chess
