#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "alea/core/game/game.h"
#include "alea/core/util/growing_array.h"

namespace alea::mcts {

using NodeId = uint32_t;
inline constexpr NodeId kRoot = 0;
inline constexpr NodeId kNoNode = UINT32_MAX;

// The memory of a tree: states, the actions that leave them, and a node for every outcome.
template <Game G>
struct Nodes {
  struct Node {
    // Its own evaluation, plus each edge's value times its visits.
    double white_sum = 0;
    float white_value = 0;
    float white_evaluation = 0;
    // 0 until it has a value.
    uint32_t visits = 0;
    uint32_t first_edge = 0;
    // Where all of the shared outcomes lead.
    NodeId shared_child = kNoNode;
    uint16_t edge_count = 0;
    // Below the root the visited edges come first, then the likeliest of the rest.
    uint16_t visited_edges = 0;
    uint16_t proven_edges = 0;
    // For a proven node: the longest line of its proof, up to 255.
    uint8_t plies_to_end = 0;
    // The value is exact: the game is over, or search has followed it to every end that matters.
    bool proven = false;
    G::State state;
  };

  struct Edge {
    float prior;
    // The mean over the outcomes by their odds, for the player who acts. Valid once visited.
    float mover_value;
    uint32_t visits;
    // The one child, or the first of several entries in `links`.
    uint32_t target;
    G::Action action;
    // 0 until it is expanded.
    uint8_t outcomes;
    // All of its outcomes are.
    bool proven;

    bool IsWon() const { return proven && mover_value == 1; }
    bool IsLost() const { return proven && mover_value == -1; }
  };

  struct Link {
    NodeId node;
    float probability;
  };

  void Clear() {
    nodes.clear();
    edges.clear();
    links.clear();
  }
  size_t Bytes() const { return nodes.bytes() + edges.bytes() + links.bytes(); }

  std::span<Edge> EdgesOf(const Node& node) {
    return {edges.data() + node.first_edge, node.edge_count};
  }
  std::span<const Edge> EdgesOf(const Node& node) const {
    return {edges.data() + node.first_edge, node.edge_count};
  }
  // For an edge with several outcomes.
  std::span<const Link> LinksOf(const Edge& edge) const {
    return {&links[edge.target], edge.outcomes};
  }
  // In the order of the game's outcomes.
  NodeId Child(const Edge& edge, size_t outcome) const {
    return edge.outcomes == 1 ? edge.target : links[edge.target + outcome].node;
  }

  // For a visited edge. Fresher than `mover_value`, since other edges visit the shared outcome too.
  float WhiteValueOf(const Edge& edge) const {
    const float first = nodes[Child(edge, 0)].white_value;
    if (edge.outcomes == 1) return first;
    // Summed as differences, so that a win by every outcome is exactly a win.
    float mean = first;
    for (const Link& link : LinksOf(edge).subspan(1)) {
      mean += link.probability * (nodes[link.node].white_value - first);
    }
    return mean;
  }

  // For a proven edge.
  int PliesToEnd(const Edge& edge) const {
    int longest = 0;
    for (size_t i = 0; i < edge.outcomes; ++i) {
      longest = std::max<int>(longest, nodes[Child(edge, i)].plies_to_end);
    }
    return longest + 1;
  }

  // The best of a node's proven edges: the quickest of wins, and the slowest of anything else.
  const Edge& BestProven(const Node& node) const {
    return *std::ranges::max_element(EdgesOf(node), {}, [&](const Edge& edge) {
      if (!edge.proven) return std::pair(-2.0f, 0);
      return std::pair(edge.mover_value, edge.IsWon() ? -PliesToEnd(edge) : PliesToEnd(edge));
    });
  }

  // Becomes a copy of what lies below `root` in `from`, breadth first.
  void CopySubtree(const Nodes& from, NodeId root) {
    Clear();
    const auto copy = [&](NodeId node) {
      *nodes.Extend(1) = from.nodes[node];
      return static_cast<NodeId>(nodes.size() - 1);
    };
    for (NodeId id = copy(root); id < nodes.size(); ++id) {
      const std::span<const Edge> old_edges = from.EdgesOf(nodes[id]);
      const NodeId old_shared = nodes[id].shared_child;
      const NodeId shared = old_shared == kNoNode ? kNoNode : copy(old_shared);
      const auto moved = [&](NodeId child) { return child == old_shared ? shared : copy(child); };
      nodes[id].shared_child = shared;
      nodes[id].first_edge = static_cast<uint32_t>(edges.size());
      Edge* edge = edges.Extend(old_edges.size());
      for (const Edge& old : old_edges) {
        *edge = old;
        if (old.outcomes == 1) edge->target = moved(old.target);
        if (old.outcomes > 1) {
          edge->target = static_cast<uint32_t>(links.size());
          for (const Link& link : from.LinksOf(old)) {
            *links.Extend(1) = {moved(link.node), link.probability};
          }
        }
        ++edge;
      }
    }
  }

  GrowingArray<Node> nodes;
  GrowingArray<Edge> edges;
  GrowingArray<Link> links;
};

}  // namespace alea::mcts
