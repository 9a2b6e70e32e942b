#pragma once

// Maps of the board from which a net's inputs and keys are made.

#include <array>

#include "alea/core/games/chess/state.h"

namespace alea::chess {

// What one player attacks. It must have a king.
struct Reach {
  Reach(const State& state, Player player) {
    const Bitboard pawns = state.Of(player, kPawn);
    const Bitboard occupied = state.Occupied();
    Add(kPawn, PawnAttacks(player, pawns));
    for (const Square from : Squares(state.Of(player, kKnight))) Add(kKnight, KnightAttacks(from));
    for (const Square from : Squares(state.Of(player, kBishop))) {
      Add(kBishop, BishopAttacks(from, occupied));
    }
    for (const Square from : Squares(state.Of(player, kRook))) {
      Add(kRook, RookAttacks(from, occupied));
    }
    for (const Square from : Squares(state.Of(player, kQueen))) {
      Add(kQueen, BishopAttacks(from, occupied) | RookAttacks(from, occupied));
    }
    Add(kKing, KingAttacks(state.King(player)));
  }

  // By the type of a piece, the squares that a cheaper one attacks.
  std::array<Bitboard, 6> ByCheaper() const {
    const Bitboard minor = by_type[kPawn] | by_type[kKnight] | by_type[kBishop];
    return {0, by_type[kPawn], by_type[kPawn], minor, minor | by_type[kRook], all};
  }

  std::array<Bitboard, 6> by_type{};
  Bitboard all = 0;
  // The pawns count as one attacker.
  Bitboard twice = 0;

 private:
  void Add(PieceType type, Bitboard attacked) {
    by_type[type] |= attacked;
    twice |= all & attacked;
    all |= attacked;
  }
};

// `player`'s pawns that no enemy pawn can stop or take on their way.
inline Bitboard PassedPawns(const State& state, Player player) {
  const Bitboard enemies = state.Of(Opponent(player), kPawn);
  const int back = -Forward(player);
  Bitboard barred = Shift(enemies, back) | PawnAttacks(Opponent(player), enemies);
  for (const int ranks : {1, 2, 4}) barred |= Shift(barred, ranks * back);
  return state.Of(player, kPawn) & ~barred;
}

}  // namespace alea::chess
