#include "alea/core/games/chess/possible.h"

#include <algorithm>

#include "alea/core/util/error.h"

namespace alea::chess {
namespace {

std::string_view SetupName(const Rules& rules) {
  return kSetupNames[static_cast<int>(rules.setup)];
}

void CheckArmy(const Rules& rules, const State& state, Player owner) {
  const Bitboard pawns = state.Of(owner, kPawn);
  const Bitboard barred = RankBits(owner, 7) | (rules.HasRandomArmies() ? 0 : RankBits(owner, 0));
  if ((pawns & barred) != 0) {
    throw InputError("a {} pawn cannot stand on {} in {}", Name(owner),
                     SquareName(Lowest(pawns & barred)), SetupName(rules));
  }
  if (!rules.HasRandomArmies() && (Count(pawns) > 8 || Count(state.Of(owner)) > 16)) {
    throw InputError("{} has more than 8 pawns or 16 men, which only shecs allows", Name(owner));
  }
}

// The usual men, undamaged and at home, with the bishops on opposite colours.
bool IsUntouchedArmy(const State& state, Player owner) {
  const Bitboard army = state.Of(owner);
  for (const Square square : Squares(army)) {
    if (state.squares[square].damage() > 0) return false;
  }
  const Bitboard bishops = state.Of(owner, kBishop);
  return army == (RankBits(owner, 0) | RankBits(owner, 1)) &&
         state.Of(owner, kPawn) == RankBits(owner, 1) && Count(state.Of(owner, kKnight)) == 2 &&
         Count(state.Of(owner, kRook)) == 2 && Count(bishops) == 2 &&
         Count(bishops & kLightSquares) == 1;
}

void CheckPhase(const Rules& rules, const State& state) {
  if (state.phase == Phase::kPlay) return;
  const bool transpose = state.phase == Phase::kTranspose;
  const Setup needed = transpose ? Setup::kTranscendental : Setup::kDChess;
  if (rules.setup != needed) {
    throw InputError("that phase belongs to {}, not to {}", kSetupNames[static_cast<int>(needed)],
                     SetupName(rules));
  }
  if (!transpose && (state.mover == Player::kBlack) != (state.phase == Phase::kChoose)) {
    throw InputError("Black acts in phase=choose, and White in phase=swap");
  }
  const bool white_has_moved = transpose && state.mover == Player::kBlack;
  if (!IsUntouchedArmy(state, Player::kBlack) || state.checkers != 0 || state.move_number != 1 ||
      (!white_has_moved && !IsUntouchedArmy(state, Player::kWhite))) {
    throw InputError("that phase can only come at the start, on move 1");
  }
}

}  // namespace

void CheckKings(const Rules& rules, const State& state) {
  for (const Player owner : {Player::kWhite, Player::kBlack}) {
    const int kings = Count(state.Of(owner, kKing));
    const bool just_slain = kings == 0 && owner == state.mover && !rules.IsOrthodox();
    if (kings != 1 && !just_slain) throw InputError("{} has {} kings, not 1", Name(owner), kings);
  }
}

void CheckPossible(const Rules& rules, const State& state) {
  CheckArmy(rules, state, Player::kWhite);
  CheckArmy(rules, state, Player::kBlack);
  if (state.castling != 0 && !rules.HasCastling()) {
    throw InputError("{} has no castling; write '-'", SetupName(rules));
  }
  const Player waiting = Opponent(state.mover);
  if (rules.IsOrthodox() &&
      state.AttackersOf(state.King(waiting), state.mover, state.Occupied()) != 0) {
    throw InputError("{} is in check but not to move", Name(waiting));
  }
  CheckPhase(rules, state);
}

}  // namespace alea::chess
