#pragma once

// Finding a game's present state in the tree of an earlier search.

#include <algorithm>
#include <span>

#include "alea/core/game/history.h"
#include "alea/core/search/mcts/nodes.h"

namespace alea::mcts {

template <Game G>
class HeirFinder {
 public:
  using Edge = Nodes<G>::Edge;

  // `line` is the history of the old tree's root. It is changed meanwhile, and put back.
  HeirFinder(const G& game, const Nodes<G>& tree, History& line, const G::State& state,
             const History& history)
      : game_(game),
        tree_(tree),
        line_(line),
        hash_(game.Hash(state)),
        reversible_(game.ReversiblePlies(state)),
        past_(Repeatable(history)) {}

  // The nearest node below the root's edge `played` that has the state, and the same chances of a
  // repetition. `kNoNode` if there is none.
  NodeId Find(const Edge& played) {
    // The own action, an answer, and one more for games whose turns do not alternate.
    constexpr int kMostPlies = 3;
    NodeId found = kNoNode;
    for (int plies = 1; plies <= kMostPlies && found == kNoNode; ++plies) {
      found = Below(kRoot, {&played, 1}, plies);
    }
    return found;
  }

 private:
  std::span<const uint64_t> Repeatable(const History& history) const {
    return std::span(history).last(std::min<size_t>(reversible_, history.size()));
  }

  bool Matches(const G::State& state) const {
    return game_.Hash(state) == hash_ && game_.ReversiblePlies(state) == reversible_ &&
           std::ranges::equal(Repeatable(line_), past_);
  }

  NodeId Below(NodeId parent, std::span<const Edge> edges, int plies) {
    line_.push_back(game_.Hash(tree_.nodes[parent].state));
    NodeId found = kNoNode;
    for (const Edge& edge : edges) {
      for (size_t outcome = 0; outcome < edge.outcomes && found == kNoNode; ++outcome) {
        const NodeId child = tree_.Child(edge, outcome);
        const auto& node = tree_.nodes[child];
        if (plies > 1) {
          found = Below(child, tree_.EdgesOf(node).first(node.visited_edges), plies - 1);
        } else if (Matches(node.state)) {
          found = child;
        }
      }
    }
    line_.pop_back();
    return found;
  }

  const G& game_;
  const Nodes<G>& tree_;
  History& line_;
  const uint64_t hash_;
  const int reversible_;
  const std::span<const uint64_t> past_;
};

}  // namespace alea::mcts
