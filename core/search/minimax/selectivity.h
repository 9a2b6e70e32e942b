#pragma once

// Which lines a selective search cuts short, and what it asks of a game to tell.

#include <algorithm>
#include <bit>
#include <concepts>

#include "alea/core/game/game.h"
#include "alea/core/search/minimax/score.h"

namespace alea::minimax {

// A game whose turns alternate wherever a state can repeat, and in which a quiet action seldom
// changes the value much. Minimax searches other games at full width.
template <typename G>
concept Tactical = Game<G> && requires(const G game, const G::State state, G::State next,
                                       G::Action action, ActionList<G> actions) {
  // The mover must answer a threat, so the state's own evaluation says little.
  { game.InCheck(state) } -> std::same_as<bool>;
  // Makes a test of whether a quiet action gives check. It may overlook some.
  { game.Checks(state)(action) } -> std::same_as<bool>;
  // The material that the mover can expect from an action and the answers on its square, in
  // hundredths of a pawn.
  { game.ExchangeGain(state, action) } -> std::same_as<int>;
  // Whether that gain is below minus the last argument, for a quiet action.
  { game.LosesMoreThan(state, action, 0) } -> std::same_as<bool>;
  // Replaces the list's contents with legal actions, among them all of positive `Urgency`.
  game.UrgentActions(state, actions);
  // Gives the turn away, unless that could be a gain or makes no sense; then returns false.
  { game.TryPass(next) } -> std::same_as<bool>;
  // How many plies of urgent actions to follow beyond the search's depth.
  { game.QuiescenceDepth() } -> std::same_as<int>;
};

// About what a pawn is worth in a level position.
inline constexpr Score kPawnScore = ScoreOf(0.16f);

// Whether a state stands so far above beta that no search of `depth` is likely to bring it down.
constexpr bool StandsClear(Score evaluation, int depth, Score beta) {
  return depth <= 6 && evaluation - depth * (kPawnScore * 3 / 4) >= beta;
}

// The most that a quiet action is likely to gain within `depth`.
constexpr Score QuietGain(int depth) { return kPawnScore / 2 + depth * kPawnScore; }

// The most that an urgent action is likely to gain beyond the search's depth.
constexpr Score UrgentGain(int exchange_gain) {
  return kPawnScore + std::min(exchange_gain, 2000) * (kPawnScore / 80);
}

// How many actions are tried before the remaining quiet ones are dropped.
constexpr int ActionsWorthTrying(int depth) { return 4 + depth * depth; }

// An action that loses more than this in the exchange is dropped.
constexpr int BearableLoss(int depth) { return 90 * depth; }
inline constexpr int kMostPruningDepth = 5;

constexpr int PassReduction(int depth) { return 3 + depth / 4; }

// For a quiet action after `tried` others. It grows with the logarithms of both.
constexpr int LateReduction(int depth, int tried) {
  const auto half_bits = [](unsigned x) { return static_cast<int>(std::bit_width(x * x)) - 1; };
  return (12 + half_bits(depth) * half_bits(tried + 1)) / 20;
}

}  // namespace alea::minimax
