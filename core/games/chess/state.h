#pragma once

#include <array>
#include <cstdint>

#include "alea/core/dice/rng.h"
#include "alea/core/games/chess/attacks.h"
#include "alea/core/games/chess/bitboard.h"
#include "alea/core/games/chess/piece.h"

namespace alea::chess {

enum class Phase : uint8_t {
  kPlay,
  // Transcendental: the mover may swap instead of moving.
  kTranspose,
  // D-chess: Black picks an army, then White may swap.
  kChoose,
  kSwap,
};

// No square behind a double step is a1.
inline constexpr uint8_t kNoEnPassant = 0;

// A random key for each piece (with its damage) on each square.
using PieceKeys = std::array<std::array<uint64_t, 64>, 256>;
extern const PieceKeys kPieceKeys;

struct State {
  std::array<Bitboard, 6> by_type{};
  std::array<Bitboard, 2> by_owner{};
  std::array<Piece, 64> squares{};
  uint64_t piece_hash = 0;
  // The enemies that attack the mover's king.
  Bitboard checkers = 0;
  // The rooks that may still castle.
  Bitboard castling = 0;
  // Actions since the game's start, for `rules.max_plies`.
  int32_t plies = 0;
  int32_t move_number = 1;
  // Plies since the last pawn move or attack.
  int32_t clock = 0;
  // Set only when that attack is legal.
  uint8_t en_passant = kNoEnPassant;
  Player mover = Player::kWhite;
  Phase phase = Phase::kPlay;

  Bitboard Occupied() const { return by_owner[0] | by_owner[1]; }
  Bitboard Of(Player player) const { return by_owner[Index(player)]; }
  Bitboard Of(Player player, PieceType type) const { return Of(player) & by_type[type]; }
  Bitboard DiagonalSliders() const { return by_type[kBishop] | by_type[kQueen]; }
  Bitboard StraightSliders() const { return by_type[kRook] | by_type[kQueen]; }
  // False once a king is slain. It is then the mover's.
  bool HasBothKings() const { return HasSeveral(by_type[kKing]); }
  Square King(Player player) const { return Lowest(Of(player, kKing)); }

  // The square must be empty.
  void Put(Square square, Piece piece) {
    Toggle(square, piece);
    squares[square] = piece;
  }
  // The square must not be empty.
  Piece Take(Square square) {
    const Piece piece = squares[square];
    Toggle(square, piece);
    squares[square] = Piece();
    return piece;
  }

  // `from` must hold a piece, and `to` none.
  void Move(Square from, Square to) {
    const Piece piece = squares[from];
    by_type[piece.type()] ^= Bit(from) | Bit(to);
    by_owner[Index(piece.owner())] ^= Bit(from) | Bit(to);
    piece_hash ^= kPieceKeys[piece.bits()][from] ^ kPieceKeys[piece.bits()][to];
    squares[from] = Piece();
    squares[to] = piece;
  }

  // `attacker`'s pieces that attack `square`, were `occupied` the pieces in the way.
  Bitboard AttackersOf(Square square, Player attacker, Bitboard occupied) const {
    return Of(attacker) &
           ((PawnAttacks(Opponent(attacker), Bit(square)) & by_type[kPawn]) |
            (KnightAttacks(square) & by_type[kKnight]) | (KingAttacks(square) & by_type[kKing]) |
            (BishopAttacks(square, occupied) & DiagonalSliders()) |
            (RookAttacks(square, occupied) & StraightSliders()));
  }

  // The sliders of both players that would attack `square` on an empty board.
  Bitboard SnipersAt(Square square) const {
    return (BishopRays(square) & DiagonalSliders()) | (RookRays(square) & StraightSliders());
  }

  // Every square that `attacker`, who must have a king, attacks with its pawns, its king, and those
  // of its other pieces that stand `within`.
  Bitboard AttackedBy(Player attacker, Bitboard occupied,
                      const AttackTables::Surroundings& within = {~0ULL, ~0ULL, ~0ULL}) const {
    Bitboard attacked = PawnAttacks(attacker, Of(attacker, kPawn)) | KingAttacks(King(attacker));
    for (const Square from : Squares(Of(attacker, kKnight) & within.knight)) {
      attacked |= KnightAttacks(from);
    }
    for (const Square from : Squares(Of(attacker) & DiagonalSliders() & within.diagonal)) {
      attacked |= BishopAttacks(from, occupied);
    }
    for (const Square from : Squares(Of(attacker) & StraightSliders() & within.straight)) {
      attacked |= RookAttacks(from, occupied);
    }
    return attacked;
  }

  // Call after changing the pieces or the mover.
  void FindCheckers() {
    checkers = 0;
    if (!HasBothKings()) return;
    const Square king = King(mover);
    const Bitboard enemies = Of(Opponent(mover));
    checkers =
        enemies & ((PawnAttacks(mover, Bit(king)) & by_type[kPawn]) |
                   (KnightAttacks(king) & by_type[kKnight]) | (KingAttacks(king) & by_type[kKing]));
    for (const Square sniper : Squares(SnipersAt(king) & enemies)) {
      checkers |= (Between(king, sniper) & Occupied()) == 0 ? Bit(sniper) : 0;
    }
  }

  // Covers all that repetition compares, and so not the counters.
  uint64_t Hash() const {
    // Castling rooks stand on the outer ranks, which leaves the middle bits free.
    return piece_hash ^
           Mix(castling | uint64_t{en_passant} << 8 | static_cast<uint64_t>(phase) << 16 |
               static_cast<uint64_t>(mover) << 24);
  }

 private:
  void Toggle(Square square, Piece piece) {
    by_type[piece.type()] ^= Bit(square);
    by_owner[Index(piece.owner())] ^= Bit(square);
    piece_hash ^= kPieceKeys[piece.bits()][square];
  }
};

}  // namespace alea::chess
