#pragma once

#include "alea/core/game/game.h"
#include "alea/core/search/minimax/score.h"

namespace alea::minimax {

// A state whose actions are being searched.
template <Game G>
struct Node {
  const G::State& state;
  // The plies that are left; zero or less in the quiescence search.
  int depth;
  // Of the one state that all of its shared outcomes lead to.
  Bounds shared = Bounds::Unknown();
  // Whether a selective search may prune here on the strength of `evaluation`.
  bool may_prune = false;
  Score evaluation = 0;
};

}  // namespace alea::minimax
