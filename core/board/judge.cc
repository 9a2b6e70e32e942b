#include "alea/core/board/judge.h"

#include "alea/core/board/movegen.h"

namespace alea::board {
namespace {

// Settles nearly every position without generating moves. False means "unknown".
bool SurelyHasAction(const State& state) {
  if (state.checkers != 0) return false;
  const Square king = state.King(state.mover);
  const Bitboard unpinned =
      state.Of(state.mover) & ~(BishopRays(king) | RookRays(king) | Bit(king));
  const Bitboard pawns = unpinned & state.by_type[kPawn];
  if (((state.mover == Player::kWhite ? pawns << 8 : pawns >> 8) & ~state.Occupied()) != 0) {
    return true;
  }
  const Bitboard pieces = unpinned & ~pawns;
  if (pieces == 0) return false;
  const Square from = Lowest(pieces);
  const PieceType type = state.squares[from].type();
  const Bitboard steps = type == kKnight   ? KnightAttacks(from)
                         : type == kBishop ? KingAttacks(from) & BishopRays(from)
                                           : KingAttacks(from) & RookRays(from);
  return (steps & ~state.Occupied()) != 0;
}

bool LacksMaterial(const Rules& rules, const State& state) {
  const Bitboard men = state.Occupied() ^ state.by_type[kKing];
  if (men == 0) return true;
  if (!rules.IsOrthodox()) return false;
  if (men == state.by_type[kKnight]) return !HasSeveral(men);
  return men == state.by_type[kBishop] &&
         ((men & kLightSquares) == 0 || (men & ~kLightSquares) == 0);
}

}  // namespace

Verdict Judge(const Rules& rules, const State& state) {
  const Result lost = WinFor(Opponent(state.mover));
  if (!state.HasBothKings()) return {lost, "king-slain"};
  if (!SurelyHasAction(state) && CountActions(rules, state) == 0) {
    const bool mated = state.checkers != 0 && rules.IsOrthodox();
    return mated ? Verdict{lost, "checkmate"} : Verdict{Result::kDraw, "stalemate"};
  }
  if (LacksMaterial(rules, state)) return {Result::kDraw, "material"};
  if (state.clock >= kClockLimit) return {Result::kDraw, "clock"};
  return state.plies >= rules.max_plies ? kDrawByLength : Verdict{};
}

}  // namespace alea::board
