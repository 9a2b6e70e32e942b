#include "alea/core/games/chess/judge.h"

#include <bit>

#include "alea/core/games/chess/movegen.h"
#include "alea/core/util/cloned.h"

namespace alea::chess {
namespace {

// Settles nearly every position without generating moves. False means "unknown".
bool SurelyHasAction(const Rules& rules, const State& state) {
  const Square king = state.King(state.mover);
  if (rules.check == CheckRule::kIgnore) return (KingAttacks(king) & ~state.Of(state.mover)) != 0;
  const Bitboard unpinned = state.Of(state.mover) & ~(BishopRays(king) | RookRays(king));
  const Bitboard straight = unpinned & state.StraightSliders();
  const Bitboard diagonal = unpinned & state.DiagonalSliders();
  const Bitboard steps = std::rotl(unpinned & state.by_type[kPawn], Forward(state.mover)) |
                         straight << 8 | straight >> 8 | PawnAttacks(Player::kWhite, diagonal) |
                         PawnAttacks(Player::kBlack, diagonal);
  if (state.checkers == 0 && (steps & ~state.Occupied()) != 0) return true;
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

ALEA_CLONED Verdict Judge(const Rules& rules, const State& state) {
  const Result lost = WinFor(Opponent(state.mover));
  if (!state.HasBothKings()) return {lost, "king-slain"};
  if (!SurelyHasAction(rules, state) && CountActions(rules, state) == 0) {
    const bool mated = state.checkers != 0 && rules.IsOrthodox();
    return mated ? Verdict{lost, "checkmate"} : Verdict{Result::kDraw, "stalemate"};
  }
  if (LacksMaterial(rules, state)) return {Result::kDraw, "material"};
  if (state.clock >= kClockLimit) return {Result::kDraw, "clock"};
  return state.plies >= rules.max_plies ? kDrawByLength : Verdict{};
}

}  // namespace alea::chess
