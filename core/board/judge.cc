#include "alea/core/board/judge.h"

#include "alea/core/board/movegen.h"

namespace alea::board {
namespace {

// Settles nearly every position without generating moves. False means "unknown".
bool SurelyHasAction(const State& state) {
  const Square king = state.King(state.mover);
  const Bitboard unpinned = state.Of(state.mover, kPawn) & ~(BishopRays(king) | RookRays(king));
  const Bitboard pushed = state.mover == Player::kWhite ? unpinned << 8 : unpinned >> 8;
  if (state.checkers == 0 && (pushed & ~state.Occupied()) != 0) return true;
  for (const Square step : Squares(KingAttacks(king) & ~state.Occupied())) {
    if (state.AttackersOf(step, Opponent(state.mover), state.Occupied() ^ Bit(king)) == 0)
      return true;
  }
  return false;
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
