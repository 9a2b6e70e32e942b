#pragma once

// Evaluators that run inside search. An instance belongs to one search.

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>

#include "alea/core/game/game.h"

namespace alea {

// Values an unfinished state. Only a finished game is worth a whole win, so an evaluator other
// than `Rollout` stays strictly between -1 and 1.
template <typename E, typename G>
concept Evaluator = requires(E evaluator, const typename G::State state) {
  { evaluator.WhiteValue(state) } -> std::same_as<float>;
};

// Also scores actions. MCTS wants the logits later than the value, and only for some nodes, so
// the evaluator may keep its work under the node's number.
template <typename E, typename G>
concept PolicyEvaluator = Evaluator<E, G> && requires(E evaluator, const typename G::State state,
                                                      std::span<const typename G::Action> actions,
                                                      uint32_t node, float* logits) {
  { evaluator.WhiteValue(state, node) } -> std::same_as<float>;
  evaluator.Logits(state, node, actions, logits);
};

// Knows nothing: search alone has to find the wins.
template <Game G>
struct Uniform {
  static constexpr std::string_view kName = "uniform";

  explicit Uniform(const G& /*game*/) {}
  static float WhiteValue(const G::State& /*state*/) { return 0; }
};

// A game may offer a `RandomAction` that is quicker than listing its actions.
template <Game G>
G::Action RandomActionOf(const G& game, const typename G::State& state, Rng& rng) {
  if constexpr (requires { game.RandomAction(state, rng); }) return game.RandomAction(state, rng);
  ActionList<G> actions;
  game.LegalActions(state, actions);
  return actions[rng.Below(actions.size())];
}

struct Playout {
  Result result;
  int plies;
};

// Plays uniformly random actions to the end of the game. Repetition is not counted.
template <Game G>
Playout PlayRandomly(const G& game, typename G::State state, Rng& rng) {
  OutcomeList outcomes;
  for (int plies = 0;; ++plies) {
    if (const Verdict verdict = game.Judge(state); verdict.IsOver()) return {verdict.result, plies};
    const auto action = RandomActionOf(game, state, rng);
    game.Outcomes(state, action, outcomes);
    game.Apply(state, action, outcomes[outcomes.Roll(rng)].outcome);
  }
}

// The result of one random playout.
template <Game G>
class Rollout {
 public:
  static constexpr std::string_view kName = "rollout";

  explicit Rollout(const G& game) : game_(game) {}

  // Search calls this before it starts.
  void Seed(Rng& rng) { rng_ = Rng(rng.Next()); }
  float WhiteValue(const G::State& state) {
    return alea::WhiteValue(PlayRandomly(game_, state, rng_).result);
  }

 private:
  const G& game_;
  Rng rng_;
};

}  // namespace alea
