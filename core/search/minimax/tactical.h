#pragma once

#include <concepts>

#include "alea/core/game/game.h"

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
  // A hash of what changes slowly, such as the pawns. An evaluator errs alike where it is equal.
  { game.StructureHash(state) } -> std::same_as<uint64_t>;
  // How many plies of urgent actions to follow beyond the search's depth.
  { game.QuiescenceDepth() } -> std::same_as<int>;
  // How many more plies can surely be played before a counter draws the game.
  { game.PliesToDrawByRule(state) } -> std::same_as<int>;
};

// One that also has a hash of a player's men outside the structure.
template <typename G>
concept HasArmies = Tactical<G> && requires(const G game, const G::State state) {
  { game.ArmyHash(state, Player::kWhite) } -> std::same_as<uint64_t>;
};

}  // namespace alea::minimax
