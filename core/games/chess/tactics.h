#pragma once

// Quick judgements of actions, for a selective search.

#include <array>

#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

// By type, the squares from which `attacker` would give check.
inline std::array<Bitboard, 6> CheckingSquares(const State& state, Player attacker) {
  const Square king = state.King(Opponent(attacker));
  const Bitboard diagonal = BishopAttacks(king, state.Occupied());
  const Bitboard straight = RookAttacks(king, state.Occupied());
  return {PawnAttacks(Opponent(attacker), Bit(king)),
          KnightAttacks(king),
          diagonal,
          straight,
          diagonal | straight,
          KingAttacks(king)};
}

// Tells whether the piece that moves attacks the enemy king from its new square.
class DirectChecks {
 public:
  explicit DirectChecks(const State& state)
      : state_(state), squares_(CheckingSquares(state, state.mover)) {}

  bool operator()(Action action) const {
    return action.kind() == ActionKind::kMove &&
           Has(squares_[state_.squares[action.from()].type()], action.to());
  }

 private:
  const State& state_;
  std::array<Bitboard, 6> squares_;
};

// The static exchange evaluation, with odds: the material that the mover can expect, in hundredths
// of a pawn, if both sides go on attacking the action's square with their cheapest piece for as
// long as that pays. A failed attack ends the exchange, and a wound counts for its share of health.
int ExchangeGain(const Rules& rules, const State& state, Action action);

// Whether the gain of a `quiet` action is below `-loss`. Often that takes no exchange to tell.
bool LosesMoreThan(const Rules& rules, const State& state, Action quiet, int loss);

// Hands the turn over. False, with the state unchanged, before play has begun, or if the mover has
// only pawns and so might be glad to pass.
bool TryPass(State& state);

}  // namespace alea::chess
