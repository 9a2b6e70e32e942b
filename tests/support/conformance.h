#pragma once

// What must hold of every game. Each check plays seeded random games.

#include <string>

#include <gtest/gtest.h>

#include "alea/core/game/game_position.h"
#include "alea/core/game/variant.h"

namespace alea::test {

// `CheckVariant`, with a random net among the evaluators; and what a client sees.
void ExpectConformance(const Variant& variant, int games);

// The game behind a position's variant.
template <Playable G>
const G& GameOf(const Position& position) {
  return dynamic_cast<const GamePosition<G>&>(position).game();
}

// The hash that `Apply` keeps up equals that of the same state read afresh.
template <Playable G>
void ExpectRunningHashesAreFresh(const G& game, int games) {
  ActionList<G> actions;
  OutcomeList outcomes;
  for (int seed = 0; seed < games; ++seed) {
    Rng rng(seed);
    for (auto state = game.Start(rng); !game.Judge(state).IsOver();) {
      game.LegalActions(state, actions);
      const auto action = actions[rng.Below(actions.size())];
      game.Outcomes(state, action, outcomes);
      game.Apply(state, action, outcomes[outcomes.Roll(rng)].outcome);
      const std::string text = game.FormatState(state);
      ASSERT_EQ(game.Hash(state), game.Hash(game.ParseState(text))) << text;
    }
  }
}

}  // namespace alea::test
