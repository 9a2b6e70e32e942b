#pragma once

// The squares that pieces attack. Sliders use "kindergarten" look-ups: a multiplication gathers one
// line's six inner squares into an index. The tables take 8 KB, which leaves the caches to the net.

#include "alea/core/games/chess/bitboard.h"

namespace alea::chess {

struct AttackTables {
  struct Lines {
    Bitboard rank;
    Bitboard file;
    Bitboard diagonal;
    Bitboard anti_diagonal;
  };

  // Where a piece must stand to attack a square next to a king, on an empty board.
  struct Surroundings {
    Bitboard knight;
    Bitboard diagonal;
    Bitboard straight;
  };

  // Gather a line's occupancy into the top six bits.
  static constexpr Bitboard kGatherFiles = kFileA << 1;
  static constexpr Bitboard kGatherRanks = 0x0080402010080400;

  Bitboard knight[64];
  Bitboard king[64];
  // The lines through a square, without it.
  Lines lines[64];
  Surroundings around[64];
  // By the slider's file and the index: the files that it reaches, on every rank.
  Bitboard reached_files[8][64];
  // By the slider's rank and the index: the squares that it reaches on the a-file.
  Bitboard reached_ranks[8][64];
  // The squares strictly between two squares on a line, else none.
  Bitboard between[64][64];
};

extern const AttackTables kAttackTables;

inline Bitboard KnightAttacks(Square from) { return kAttackTables.knight[from]; }
inline Bitboard KingAttacks(Square from) { return kAttackTables.king[from]; }
inline Bitboard Between(Square a, Square b) { return kAttackTables.between[a][b]; }

constexpr Bitboard Sideways(Bitboard set) { return (set & ~kFileA) >> 1 | (set & ~kFileH) << 1; }

constexpr Bitboard PawnAttacks(Player player, Bitboard pawns) {
  const Bitboard sideways = Sideways(pawns);
  return player == Player::kWhite ? sideways << 8 : sideways >> 8;
}

// `line` is a rank or a diagonal through `from`.
inline Bitboard AttacksAlong(Bitboard line, Square from, Bitboard occupied) {
  const uint64_t index = (occupied & line) * AttackTables::kGatherFiles >> 58;
  return kAttackTables.reached_files[FileOf(from)][index] & line;
}

inline Bitboard BishopAttacks(Square from, Bitboard occupied) {
  const AttackTables::Lines& lines = kAttackTables.lines[from];
  return AttacksAlong(lines.diagonal, from, occupied) |
         AttacksAlong(lines.anti_diagonal, from, occupied);
}

inline Bitboard RookAttacks(Square from, Bitboard occupied) {
  const uint64_t index = (occupied >> FileOf(from) & kFileA) * AttackTables::kGatherRanks >> 58;
  return AttacksAlong(kAttackTables.lines[from].rank, from, occupied) |
         kAttackTables.reached_ranks[RankOf(from)][index] << FileOf(from);
}

// On an empty board.
inline Bitboard BishopRays(Square from) {
  return kAttackTables.lines[from].diagonal | kAttackTables.lines[from].anti_diagonal;
}
inline Bitboard RookRays(Square from) {
  return kAttackTables.lines[from].rank | kAttackTables.lines[from].file;
}

// The whole line through `from` and `through`, which must share one, without `from`.
inline Bitboard LineThrough(Square from, Square through) {
  const AttackTables::Lines& lines = kAttackTables.lines[from];
  if (Has(lines.file, through)) return lines.file;
  if (Has(lines.diagonal, through)) return lines.diagonal;
  return Has(lines.rank, through) ? lines.rank : lines.anti_diagonal;
}

}  // namespace alea::chess
