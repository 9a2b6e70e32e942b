#pragma once

#include "alea/core/game/game.h"
#include "alea/core/search/minimax/score.h"

namespace alea::minimax {

inline constexpr Score kNoEvaluation = -kInfinity;

// A state whose actions are being searched.
template <Game G>
struct Node {
  const G::State& state;
  // The plies that are left; zero or less in the quiescence search.
  int depth;
  // Of the one state that all of its shared outcomes lead to.
  Bounds shared = Bounds::Unknown();
  // From the root.
  int ply = 0;
  // Whether a selective search may prune here on the strength of `estimate`.
  bool may_prune = false;
  // The mover stands better than at its last turn.
  bool improving = false;
  // The evaluator still has its work on this state, as it does unless the table knew the answer.
  bool evaluated = false;
  // The best action so far changes the material, which no evaluation is expected to foresee.
  bool best_is_urgent = false;
  // What the evaluator says; `kNoEvaluation` in check, and in an exact search.
  Score evaluation = kNoEvaluation;
  // That, corrected by what search has found here and in like states.
  Score estimate = 0;
};

}  // namespace alea::minimax
