#pragma once

#include <algorithm>
#include <cstdint>

#include "alea/core/game/history.h"
#include "alea/core/search/minimax/transposition_table.h"

namespace alea::minimax {

// The game's earlier states, then the line from the root to the state being searched.
template <Game G>
class SearchPath {
 public:
  using State = G::State;

  explicit SearchPath(const G& game) : game_(game) {}

  void Begin(const State& root, const History& history) {
    hashes_ = history;
    root_ = history.size();
    Push(game_.Hash(root));
  }
  void Push(uint64_t hash) { hashes_.push_back(hash); }
  void Pop() { hashes_.pop_back(); }

  // Of a state that follows the last one pushed.
  int Ply() const { return static_cast<int>(hashes_.size() - root_); }

  // By the rules, under which the third occurrence usually draws.
  Verdict Judge(const State& state) const { return alea::Judge(game_, state, hashes_); }

  // Also takes one return to a state of the line for a draw: whoever chose to return can do so
  // again. For a game whose turns alternate, where it takes each player two actions to come back.
  Verdict JudgeTwofold(const State& state, uint64_t hash) const {
    const Verdict verdict = game_.Judge(state);
    if (verdict.IsOver()) return verdict;
    const auto span = std::min<ptrdiff_t>(game_.ReversiblePlies(state), std::ssize(hashes_));
    for (ptrdiff_t back = 4, seen = 1; back <= span; back += 2) {
      if (hashes_.end()[-back] != hash) continue;
      const Repetition rule = RepetitionAt(game_, state);
      if ((back < Ply() && rule.verdict.result == Result::kDraw) || ++seen >= rule.times) {
        return rule.verdict;
      }
    }
    return verdict;
  }

  // A note for the table of all that an exact score depends on besides the state's hash and the
  // depth: the counters, which are the same within one `iteration`, and the states that could be
  // repeated.
  int32_t Circumstances(const State& state, uint64_t iteration) const {
    const int reversible = game_.ReversiblePlies(state);
    uint64_t sum = iteration + reversible;
    const auto span = std::min<ptrdiff_t>(reversible, std::ssize(hashes_));
    for (auto hash = hashes_.end() - span; hash != hashes_.end(); ++hash) sum += Mix(*hash);
    return static_cast<int32_t>(Mix(sum)) >> (32 - TranspositionTable::kNoteBits);
  }

 private:
  const G& game_;
  History hashes_;
  size_t root_ = 0;
};

}  // namespace alea::minimax
