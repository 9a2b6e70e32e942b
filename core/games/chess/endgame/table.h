#pragma once

#include <functional>
#include <vector>

#include "alea/core/games/chess/endgame/clock_game.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::endgame {

// The values of every position of the two kings and one given man.
class Table {
 public:
  // The mover's value of a state at clock 0 that is finished or has another man.
  using Outside = std::function<float(const chess::State&)>;

  // Holds no values until `Solve` has run or `slices()` are filled in. Keeps `rules`.
  Table(const chess::Rules& rules, chess::Piece man);

  // `outside` is called from several threads at once.
  void Solve(const Outside& outside, int threads);

  // The mover's value, and the fewest plies before the next reset of the clock that secure it.
  ClockValues::Change Probe(const chess::State& state) const;

  // A pawn never returns, so each of its squares is a game of its own. Other men have one slice.
  std::vector<ClockValues>& slices() { return slices_; }
  uint32_t NodesPerSlice() const;

 private:
  struct Place {
    int slice;
    uint32_t node;
  };

  bool HasPawn() const { return man_.type() == chess::kPawn; }
  Place Locate(const chess::State& state) const;
  // False if two men would share a square.
  bool Arrange(Place place, chess::State& state) const;
  void AddActions(const chess::State& state, uint32_t node, const Outside& outside,
                  ClockGame& game) const;
  void SolveSlice(int slice, const Outside& outside, int threads);

  const chess::Rules& rules_;
  chess::Piece man_;
  // False where attacks from behind differ, which leaves only the mirror between left and right.
  bool turnable_ = true;
  // Where the white king stands once a position without a pawn is turned to its normal form.
  std::vector<chess::Square> king_squares_;
  std::vector<ClockValues> slices_;
};

}  // namespace alea::endgame
