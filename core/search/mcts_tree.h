#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "alea/core/game/game.h"
#include "alea/core/game/history.h"
#include "alea/core/util/portable_math.h"

namespace alea {

// The tree of an MCTS, with PUCT below the root and a node for every outcome of an action.
//
// It calls no evaluator. A simulation is `Begin`, then `Descend` until it is true, then a value for
// each of `unvalued()`, then `BackUp`; so its owner can wait for a batch in between. Memory is kept
// from one search to the next.
template <Game G>
class MctsTree {
 public:
  using State = G::State;
  using Action = G::Action;
  using NodeId = uint32_t;
  static constexpr NodeId kRoot = 0;

  struct Edge {
    float prior;
    // The mean over the outcomes by their odds, for the player who acts. Valid once visited.
    float mover_value;
    uint32_t visits;
    // The one child, or the first of several entries in `links_`.
    uint32_t target;
    Action action;
    uint8_t outcomes;
  };

  MctsTree(const G& game, float exploration) : game_(game), exploration_(exploration) {}

  // The root is then the only unvalued node.
  void Reset(const State& root, const History& history) {
    nodes_.clear();
    edges_.clear();
    links_.clear();
    path_.clear();
    history_ = history;
    root_history_ = history.size();
    nodes_.emplace_back(root);
    unvalued_.clear();
    unvalued_.push_back(kRoot);
  }

  const State& state(NodeId node) const { return nodes_[node].state; }
  float WhiteValueOf(NodeId node) const { return nodes_[node].white_value; }
  // In the order in which `SetPriors` got them.
  std::span<const Edge> root_edges() const { return {edges_.data(), nodes_[kRoot].edge_count}; }
  size_t node_count() const { return nodes_.size(); }
  size_t Bytes() const {
    return nodes_.size() * sizeof(Node) + edges_.size() * sizeof(Edge) +
           links_.size() * sizeof(Link);
  }

  // The new nodes of this simulation: every outcome of one action, less those that end the game.
  std::span<const NodeId> unvalued() const { return unvalued_; }

  void SetValue(NodeId node, float white_value) {
    nodes_[node].white_value = white_value;
    nodes_[node].white_sum = white_value;
  }

  // Turns `logits` into priors, in place.
  void SetPriors(NodeId id, std::span<const Action> actions, std::span<float> logits) {
    Softmax(logits);
    Node& node = nodes_[id];
    node.first_edge = static_cast<uint32_t>(edges_.size());
    node.edge_count = static_cast<uint16_t>(actions.size());
    edges_.resize(edges_.size() + actions.size());
    Edge* edges = &edges_[node.first_edge];
    for (size_t i = 0; i < actions.size(); ++i) {
      edges[i].prior = logits[i];
      edges[i].action = actions[i];
    }
    if (id != kRoot) BringUpNextEdge(node);
  }

  // Starts a simulation with one of the root's edges.
  void Begin(size_t root_edge) {
    path_.clear();
    unvalued_.clear();
    history_.resize(root_history_);
    Follow(kRoot, static_cast<uint32_t>(root_edge));
  }

  // True at the end of the descent. False if `frontier()` needs its priors first: most nodes are
  // visited once, so a node's actions are not generated until its second visit.
  bool Descend() {
    while (frontier_ != kNone) {
      if (nodes_[frontier_].edge_count == 0) return false;
      Follow(frontier_, SelectEdge(nodes_[frontier_]));
    }
    return true;
  }
  NodeId frontier() const { return frontier_; }

  void BackUp() {
    for (auto step = path_.rbegin(); step != path_.rend(); ++step) {
      Node& node = nodes_[step->node];
      Edge& edge = edges_[step->edge];
      const Player mover = game_.ToAct(node.state);
      const float before = edge.mover_value * static_cast<float>(edge.visits);
      edge.mover_value = ValueFor(mover, WhiteValueOf(edge));
      const float after = edge.mover_value * static_cast<float>(++edge.visits);
      node.white_sum += ValueFor(mover, after - before);
      node.white_value = static_cast<float>(node.white_sum / ++node.visits);
    }
  }

  // For a visited edge. Fresher than `mover_value`, since other edges visit the shared outcome too.
  float WhiteValueOf(const Edge& edge) const {
    if (edge.outcomes == 1) return nodes_[edge.target].white_value;
    float mean = 0;
    for (const Link& link : LinksOf(edge)) mean += link.probability * nodes_[link.node].white_value;
    return mean;
  }

  // For a visited edge, in the order of the game's outcomes.
  NodeId Child(const Edge& edge, size_t outcome) const {
    return edge.outcomes == 1 ? edge.target : links_[edge.target + outcome].node;
  }

 private:
  static constexpr NodeId kNone = UINT32_MAX;
  // An action that has not been tried is taken to be this much worse than its node.
  static constexpr float kFirstPlayPenalty = 0.1f;

  struct Node {
    explicit Node(const State& from) : state(from) {}

    // Its own evaluation, plus each edge's value times its visits.
    double white_sum = 0;
    float white_value = 0;
    uint32_t visits = 1;
    uint32_t first_edge = 0;
    // Where all of the shared outcomes lead.
    NodeId shared_child = kNone;
    uint16_t edge_count = 0;
    // The visited edges come first, then the likeliest of the rest.
    uint16_t visited_edges = 0;
    bool finished = false;
    State state;
  };

  struct Link {
    NodeId node;
    float probability;
  };

  struct PathStep {
    NodeId node;
    uint32_t edge;
  };

  std::span<const Link> LinksOf(const Edge& edge) const {
    return {&links_[edge.target], edge.outcomes};
  }

  void BringUpNextEdge(const Node& node) {
    Edge* const first = &edges_[node.first_edge] + node.visited_edges;
    Edge* const last = &edges_[node.first_edge] + node.edge_count;
    Edge* likeliest = first;
    float highest = 0;
    for (Edge* edge = first; edge != last; ++edge) {
      likeliest = edge->prior > highest ? edge : likeliest;
      highest = std::max(highest, edge->prior);
    }
    if (likeliest != first) std::swap(*first, *likeliest);
  }

  // PUCT. Of the unvisited edges only the likeliest can win, so the rest are not looked at.
  uint32_t SelectEdge(Node& node) {
    const Edge* edges = &edges_[node.first_edge];
    const float weight = exploration_ * std::sqrt(static_cast<float>(node.visits));
    uint32_t best = node.visited_edges;
    float best_score = -INFINITY;
    if (best < node.edge_count) {
      best_score = ValueFor(game_.ToAct(node.state), node.white_value) - kFirstPlayPenalty +
                   weight * edges[best].prior;
    }
    for (uint32_t i = 0; i < node.visited_edges; ++i) {
      const float score =
          edges[i].mover_value + weight * edges[i].prior / static_cast<float>(edges[i].visits + 1);
      best = score > best_score ? i : best;
      best_score = std::max(best_score, score);
    }
    if (best == node.visited_edges) {
      ++node.visited_edges;
      BringUpNextEdge(node);
    }
    return node.first_edge + best;
  }

  // The unfinished outcome whose visits lag its probability most, if there is one.
  NodeId SelectOutcome(const Edge& edge) const {
    if (edge.outcomes == 1) return nodes_[edge.target].finished ? kNone : edge.target;
    NodeId best = kNone;
    float best_lag = 0;
    for (const Link& link : LinksOf(edge)) {
      const Node& child = nodes_[link.node];
      const float lag = child.finished ? 0 : link.probability / static_cast<float>(child.visits);
      best = lag > best_lag ? link.node : best;
      best_lag = std::max(best_lag, lag);
    }
    return best;
  }

  void Follow(NodeId node, uint32_t edge) {
    path_.push_back({node, edge});
    history_.push_back(game_.Hash(nodes_[node].state));
    if (edges_[edge].visits > 0) {
      frontier_ = SelectOutcome(edges_[edge]);
    } else {
      Expand(node, edges_[edge]);
      frontier_ = kNone;
    }
  }

  // Adds every outcome at once, so that an edge's value is a true mean from its first visit.
  void Expand(NodeId parent, Edge& edge) {
    OutcomeList outcomes;
    game_.Outcomes(nodes_[parent].state, edge.action, outcomes);
    edge.outcomes = static_cast<uint8_t>(outcomes.size());
    edge.target = static_cast<uint32_t>(links_.size());
    for (const Branch& branch : outcomes) {
      NodeId child = branch.shared ? nodes_[parent].shared_child : kNone;
      if (child == kNone) child = AddChild(parent, edge.action, branch.outcome);
      if (branch.shared) nodes_[parent].shared_child = child;
      if (edge.outcomes == 1) {
        edge.target = child;
      } else {
        links_.push_back({child, branch.probability});
      }
    }
  }

  NodeId AddChild(NodeId parent, Action action, Outcome outcome) {
    const auto id = static_cast<NodeId>(nodes_.size());
    Node& child = nodes_.emplace_back(nodes_[parent].state);
    game_.Apply(child.state, action, outcome);
    const Verdict verdict = Judge(game_, child.state, history_);
    child.finished = verdict.IsOver();
    child.white_value = WhiteValue(verdict.result);
    if (!child.finished) unvalued_.push_back(id);
    return id;
  }

  const G& game_;
  const float exploration_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Link> links_;

  // The simulation under way.
  std::vector<PathStep> path_;
  History history_;
  size_t root_history_ = 0;
  NodeId frontier_ = kNone;
  FixedList<NodeId, kMaxOutcomes> unvalued_;
};

}  // namespace alea
