#pragma once

#include <cstdint>

#include "alea/core/game/game.h"

namespace alea {

// The steps from one state, for a game's `CountSteps` to fall back on.
template <typename G>
uint64_t CountOutcomes(const G& game, const typename G::State& state) {
  ActionList<G> actions;
  game.LegalActions(state, actions);
  OutcomeList outcomes;
  uint64_t steps = 0;
  for (const auto action : actions) {
    game.Outcomes(state, action, outcomes);
    steps += outcomes.size();
  }
  return steps;
}

// Counts the lines of `depth` steps, a step being an action with one of its outcomes. A won game
// has no steps; draws by rule are ignored.
template <Game G>
uint64_t Perft(const G& game, const typename G::State& state, int depth) {
  if (depth == 0) return 1;
  if constexpr (requires { game.CountSteps(state); }) {
    if (depth == 1) return game.CountSteps(state);
  }
  ActionList<G> actions;
  game.LegalActions(state, actions);
  OutcomeList outcomes;
  uint64_t lines = 0;
  for (const auto action : actions) {
    game.Outcomes(state, action, outcomes);
    for (const Branch& branch : outcomes) {
      typename G::State next = state;
      game.Apply(next, action, branch.outcome);
      lines += Perft(game, next, depth - 1);
    }
  }
  return lines;
}

}  // namespace alea
