#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "alea/core/games/fairy/betza.h"
#include "alea/core/games/fairy/board.h"

namespace alea::fairy {

// Where some legs lead from each square of a board, compiled to masks.
class Pattern {
 public:
  Pattern() = default;
  // Black's legs are White's turned around. Initial legs count only from `initial_zone`.
  Pattern(std::span<const Leg> legs, const Board& board, Player owner, Set initial_zone);

  // The squares that it reaches, the first piece in each direction included.
  Set From(Square from, Set occupied) const {
    const Origin& origin = origins_[from];
    Set reached = origin.leaps;
    for (const Line& line : LinesOf(origin)) reached |= line.Reached(occupied);
    for (const Lame& lame : LamesOf(origin))
      reached |= (lame.path & occupied) == 0 ? lame.targets : 0;
    if (origin.hops != origin.hops_end) [[unlikely]]
      reached |= Hops(origin, occupied);
    return reached;
  }

  // All that it could reach, were the other pieces placed to suit it.
  Set Span(Square from) const { return origins_[from].span; }
  Set Leaps(Square from) const { return origins_[from].leaps; }
  bool CanHop() const { return !hops_.empty(); }
  // Whether it can be blocked by a piece that stands on no straight line between its two squares.
  bool IsCrooked() const { return is_crooked_; }

  bool Reaches(Square from, Square to, Set occupied) const {
    return Has(Span(from), to) && (Has(Leaps(from), to) || Has(From(from, occupied), to));
  }

  // Visits the squares that must be clear, for each way to `to` but a hop. `between` are the
  // squares on the straight line there.
  void ForEachPath(Square from, Square to, Set between, const auto& visit) const {
    const Origin& origin = origins_[from];
    if (Has(origin.leaps, to)) return visit(Set{0});
    for (const Line& line : LinesOf(origin)) {
      if (Has(line.lower | line.upper, to)) visit((line.lower | line.upper) & between);
    }
    for (const Lame& lame : LamesOf(origin)) {
      if (Has(lame.targets, to)) visit(lame.path);
    }
  }

 private:
  // Two opposite rays, of which one may be empty.
  struct Line {
    Set lower = 0;
    Set upper = 0;

    // Michael Hoffmann's obstruction difference.
    Set Reached(Set occupied) const {
      const Set above = upper & occupied;
      return (lower | upper) & (above ^ (above - Bit(Highest((lower & occupied) | 1))));
    }
  };

  struct Lame {
    Set path;
    Set targets;
  };

  struct Hop {
    Set ray;
    bool rises;
    int range;
  };

  // Its lines, lame leaps and hops are runs of the three lists.
  struct Origin {
    Set leaps = 0;
    Set span = 0;
    uint16_t lines = 0;
    uint16_t lines_end = 0;
    uint16_t lames = 0;
    uint16_t lames_end = 0;
    uint16_t hops = 0;
    uint16_t hops_end = 0;
  };

  std::span<const Line> LinesOf(const Origin& origin) const {
    return {lines_.data() + origin.lines, lines_.data() + origin.lines_end};
  }
  std::span<const Lame> LamesOf(const Origin& origin) const {
    return {lames_.data() + origin.lames, lames_.data() + origin.lames_end};
  }
  Set Hops(const Origin& origin, Set occupied) const;
  void Compile(std::span<const Leg> legs, const Board& board, Square from);

  std::array<Origin, kMaxSquares> origins_{};
  std::vector<Line> lines_;
  std::vector<Lame> lames_;
  std::vector<Hop> hops_;
  bool is_crooked_ = false;
};

}  // namespace alea::fairy
