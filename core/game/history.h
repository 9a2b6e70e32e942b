#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "alea/core/game/game.h"

namespace alea {

// The hashes of the states that came before the present one, oldest first.
using History = std::vector<uint64_t>;

// The game's own verdict, or a draw when `state` stands for the third time.
template <Game G>
Verdict Judge(const G& game, const typename G::State& state, const History& history) {
  const Verdict verdict = game.Judge(state);
  const int reversible = game.ReversiblePlies(state);
  if (verdict.IsOver() || reversible < 2) return verdict;
  const auto span = std::min<ptrdiff_t>(reversible, std::ssize(history));
  const bool third = std::count(history.end() - span, history.end(), game.Hash(state)) >= 2;
  return third ? kDrawByRepetition : verdict;
}

}  // namespace alea
