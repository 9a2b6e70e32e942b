#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "alea/core/game/game.h"

namespace alea {

// The hashes of the states that came before the present one, oldest first.
using History = std::vector<uint64_t>;

// What a state's return means. Unless a game says otherwise, the third time is a draw.
struct Repetition {
  int times = 3;
  Verdict verdict = kDrawByRepetition;
};

template <Game G>
Repetition RepetitionAt(const G& game, const typename G::State& state) {
  if constexpr (requires { game.RepetitionAt(state); }) return game.RepetitionAt(state);
  return {};
}

// The game's own verdict, or that of repetition.
template <Game G>
Verdict Judge(const G& game, const typename G::State& state, const History& history) {
  const Verdict verdict = game.Judge(state);
  const int reversible = game.ReversiblePlies(state);
  if (verdict.IsOver() || reversible < 2) return verdict;
  const auto span = std::min<ptrdiff_t>(reversible, std::ssize(history));
  const Repetition rule = RepetitionAt(game, state);
  const auto earlier = std::count(history.end() - span, history.end(), game.Hash(state));
  return earlier + 1 >= rule.times ? rule.verdict : verdict;
}

}  // namespace alea
