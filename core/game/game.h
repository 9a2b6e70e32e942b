#pragma once

// What a game must provide. Search is a template over these concepts; `GameVariant` erases the
// type once, for everything above search.

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "alea/core/dice/outcome.h"
#include "alea/core/dice/rng.h"
#include "alea/core/game/encoding.h"
#include "alea/core/game/verdict.h"
#include "alea/core/util/fixed_list.h"

namespace alea {

template <typename G>
using ActionList = FixedList<typename G::Action, G::kMaxActions>;

// An object of a game type holds compiled rules. It is immutable, and threads share it.
template <typename G>
concept Game = requires(const G game, const G::State state, G::State next, G::Action action,
                        Outcome outcome, ActionList<G> actions, OutcomeList outcomes) {
  // Search copies states. A state holds no generator.
  requires std::is_trivially_copyable_v<typename G::State>;
  requires std::is_trivial_v<typename G::Action> && std::equality_comparable<typename G::Action>;
  // The number that records store. It must mean the same action in every later release.
  { action.Code() } -> std::convertible_to<uint32_t>;

  // Turns need not alternate.
  { game.ToAct(state) } -> std::same_as<Player>;
  // Every way to end but repetition, which needs a `History`. Unless the game is over, there is
  // a legal action.
  { game.Judge(state) } -> std::same_as<Verdict>;
  // Replaces the list's contents. Empty when a player has won; draws by rule are ignored.
  game.LegalActions(state, actions);
  game.Outcomes(state, action, outcomes);
  game.Apply(next, action, outcome);

  // Equal for states that count as a repetition of each other. Search takes states of one hash for
  // the same, so it must cover all that bears on play, but for the counters of plies.
  { game.Hash(state) } -> std::same_as<uint64_t>;
  // How many of the latest earlier states this one could repeat; 0 in a game without that draw.
  { game.ReversiblePlies(state) } -> std::same_as<int>;
  // Positive for an action that changes the material, and higher for a more promising one; 0 for
  // a quiet action. Minimax tries these first, and follows them beyond its depth.
  { game.Urgency(state, action) } -> std::same_as<int>;
};

// A game may have states beyond which its players cannot see, such as a closed door. Below its
// root, search takes the evaluator's word for one of those.
template <Game G>
bool IsHorizon(const G& game, const typename G::State& state) {
  if constexpr (requires { game.IsHorizon(state); }) return game.IsHorizon(state);
  return false;
}

// A game that the sparse net can learn.
template <typename G>
concept Learnable =
    Game<G> && requires(const G game, const G::State state, uint16_t* features,
                        std::span<const typename G::Action> actions, PolicyKey* keys) {
      { game.encoding() } -> std::same_as<const Encoding&>;
      // Writes the active inputs as the player to act sees them, at most `G::kMaxFeatures`, and
      // returns how many. An input may be listed more than once.
      { game.Features(state, features) } -> std::same_as<int>;
      { G::kMaxFeatures } -> std::convertible_to<int>;
      // Writes a key for each action.
      game.PolicyKeys(state, actions, keys);
    };

// A game that people and programs can talk about. Readers throw `InputError`.
template <typename G>
concept Playable = Learnable<G> && requires(const G game, const G::State state, G::Action action,
                                            Rng rng, std::string_view text, bool colour) {
  { game.Start(rng) } -> std::same_as<typename G::State>;
  { game.ParseState(text) } -> std::same_as<typename G::State>;
  // One line, which `ParseState` reads back.
  { game.FormatState(state) } -> std::same_as<std::string>;
  // One word, different for each legal action. It must not end in a colon and a digit.
  { game.FormatAction(state, action) } -> std::same_as<std::string>;
  // A picture for a terminal, with escape codes only if `colour`.
  { game.Draw(state, colour) } -> std::same_as<std::string>;
  // Optional:
  //   std::optional<Action> ParseAction(state, text)   other spellings of legal actions
  //   std::vector<AttackTable> AttackTables()          for `alea odds`
  //   std::string FormatDice(outcome)                  letters that name an `Outcome::Dice`
  //   Repetition RepetitionAt(state)                   see history.h
  //   uint64_t CountSteps(state)                       pairs of action and outcome, for perft
};

}  // namespace alea
