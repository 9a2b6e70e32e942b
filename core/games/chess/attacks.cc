#include "alea/core/games/chess/attacks.h"

namespace alea::chess {
namespace {

constexpr bool OnBoard(int file, int rank) {
  return file >= 0 && file < 8 && rank >= 0 && rank < 8;
}

// The squares from `from` in one direction, up to and with the first occupied one.
constexpr Bitboard Ray(Square from, int file_step, int rank_step, Bitboard occupied) {
  Bitboard ray = 0;
  int file = FileOf(from) + file_step;
  int rank = RankOf(from) + rank_step;
  for (; OnBoard(file, rank) && (ray & occupied) == 0; file += file_step, rank += rank_step) {
    ray |= Bit(MakeSquare(file, rank));
  }
  return ray;
}

constexpr Bitboard Line(Square from, int file_step, int rank_step, Bitboard occupied = 0) {
  return Ray(from, file_step, rank_step, occupied) | Ray(from, -file_step, -rank_step, occupied);
}

constexpr void AddSquare(AttackTables& tables, Square from) {
  tables.lines[from] = {Line(from, 1, 0), Line(from, 0, 1), Line(from, 1, 1), Line(from, 1, -1)};
  for (int files = -2; files <= 2; ++files) {
    for (int ranks = -2; ranks <= 2; ++ranks) {
      const Bitboard step = Ray(from, files, ranks, ~Bitboard{0});
      const int squared = files * files + ranks * ranks;
      if (squared == 5) tables.knight[from] |= step;
      if (squared != 1 && squared != 2) continue;
      tables.king[from] |= step;
      for (const Square to : Squares(Ray(from, files, ranks, 0))) {
        tables.between[from][to] = Ray(from, files, ranks, Bit(to)) ^ Bit(to);
      }
    }
  }
}

constexpr AttackTables MakeTables() {
  AttackTables tables{};
  for (Square from = 0; from < 64; ++from) AddSquare(tables, from);
  for (Square king = 0; king < 64; ++king) {
    for (const Square step : Squares(tables.king[king])) {
      tables.around[king].knight |= tables.knight[step];
      tables.around[king].diagonal |=
          tables.lines[step].diagonal | tables.lines[step].anti_diagonal;
      tables.around[king].straight |= tables.lines[step].rank | tables.lines[step].file;
    }
  }
  for (int place = 0; place < 8; ++place) {
    for (Bitboard inner = 0; inner < 64; ++inner) {
      tables.reached_files[place][inner] = Line(place, 1, 0, inner << 1) * kFileA;
      Bitboard on_file = 0;
      for (const int rank : Squares(inner << 1)) on_file |= Bit(MakeSquare(0, rank));
      tables.reached_ranks[place][on_file * AttackTables::kGatherRanks >> 58] =
          Line(MakeSquare(0, place), 0, 1, on_file);
    }
  }
  return tables;
}

}  // namespace

constinit const AttackTables kAttackTables = MakeTables();

}  // namespace alea::chess
