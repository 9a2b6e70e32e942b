#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "alea/core/game/game.h"
#include "alea/core/game/history.h"
#include "alea/core/search/mcts/nodes.h"
#include "alea/core/search/mcts/reuse.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/portable_math.h"

namespace alea::mcts {

// Grows a tree by simulations, with PUCT or UCT below the root.
//
// It calls no evaluator. A simulation is `Begin`, then `Descend` until it ends. After `Hold`,
// another may begin. Then each of `unvalued()` gets its value, and `BackUp` ends them all; so the
// tree's owner can wait for a batch in between. Memory is kept from one search to the next.
template <Game G>
class Tree {
 public:
  using State = G::State;
  using Action = G::Action;
  using Node = Nodes<G>::Node;
  using Edge = Nodes<G>::Edge;

  enum class Descent : uint8_t {
    kEnded,
    // `frontier()` needs its priors first: most nodes are visited once, so a node's actions are
    // not generated until its second visit.
    kNeedsPriors,
    // It met a leaf that a held simulation waits for, and was taken back.
    kCollided,
  };

  Tree(const G& game, const MctsOptions& options)
      : game_(game), options_(options), uct_(options.policy == MctsPolicy::kUct) {}

  // Keeps what lies below `state`, if that came of the old root's edge `played` and has no more
  // than `most_visits`. Either way the root is then the only unvalued node, and has no priors.
  void Reset(const State& state, const History& history, const Edge* played, uint64_t most_visits) {
    history_.resize(root_history_);
    const NodeId heir = played == nullptr
                            ? kNoNode
                            : HeirFinder<G>(game_, tree_, history_, state, history).Find(*played);
    inherited_edges_.clear();
    if (heir != kNoNode && node(heir).visited_edges > 0 && node(heir).visits <= most_visits) {
      spare_.CopySubtree(tree_, heir);
      std::swap(spare_, tree_);
      const auto visited = tree_.EdgesOf(node(kRoot)).first(node(kRoot).visited_edges);
      inherited_edges_.assign(visited.begin(), visited.end());
      tree_.nodes[kRoot] = {.shared_child = node(kRoot).shared_child, .state = state};
    } else {
      tree_.Clear();
      *tree_.nodes.Extend(1) = {.state = state};
    }
    inherited_nodes_ = tree_.nodes.size();
    history_ = history;
    root_history_ = history.size();
    path_.clear();
    held_.clear();
    unvalued_.assign(1, kRoot);
  }

  const Nodes<G>& nodes() const { return tree_; }
  const Node& node(NodeId id) const { return tree_.nodes[id]; }
  // In the order in which `SetPriors` got them.
  std::span<const Edge> root_edges() const { return tree_.EdgesOf(node(kRoot)); }
  // True if the node was evaluated in an earlier search, under another number.
  bool IsInherited(NodeId id) const { return id != kRoot && id < inherited_nodes_; }

  // The new nodes: every outcome of one action a simulation, less those that end the game.
  std::span<const NodeId> unvalued() const { return unvalued_; }

  void SetValue(NodeId id, float white_value) {
    Node& node = tree_.nodes[id];
    node.white_value = white_value;
    node.white_sum = node.white_evaluation = white_value;
    node.visits = 1;
    if (id != kRoot && IsHorizon(game_, node.state)) node.proven = true;
  }

  // For a node that has its value.
  void SetPriors(NodeId id, std::span<const Action> actions, std::span<const float> priors) {
    Node& node = tree_.nodes[id];
    node.first_edge = static_cast<uint32_t>(tree_.edges.size());
    node.edge_count = static_cast<uint16_t>(actions.size());
    Edge* edges = tree_.edges.Extend(actions.size());
    for (size_t i = 0; i < actions.size(); ++i) {
      edges[i] = {.prior = priors[i], .action = actions[i]};
    }
    id == kRoot ? AdoptInheritedEdges() : BringUpNextEdge(node);
  }

  // The root's edge by the rule that holds below the root.
  size_t SelectRootEdge() const {
    const Node& root = node(kRoot);
    const float weight = ExplorationAt(root);
    const auto score = [&](const Edge& edge) {
      if (edge.IsLost()) return -INFINITY;
      return edge.visits == 0 ? UntriedScore(root, edge, weight) : Score(edge, weight);
    };
    return std::ranges::max_element(root_edges(), {}, score) - root_edges().begin();
  }

  // Starts a simulation with one of the root's edges.
  void Begin(size_t root_edge) {
    if (path_.empty()) unvalued_.clear();
    path_start_ = path_.size();
    history_.resize(root_history_);
    Follow(kRoot, node(kRoot).first_edge + static_cast<uint32_t>(root_edge));
  }

  Descent Descend() {
    while (frontier_ != kNoNode) {
      Node& node = tree_.nodes[frontier_];
      if (node.edge_count == 0) {
        if (node.visits > 0) return Descent::kNeedsPriors;
        path_.resize(path_start_);
        return Descent::kCollided;
      }
      Follow(frontier_, SelectEdge(node));
    }
    return Descent::kEnded;
  }
  NodeId frontier() const { return frontier_; }

  // Until `BackUp`, the simulation counts as a loss for whoever chose each of its edges, so that
  // the next one goes elsewhere.
  void Hold() {
    for (const PathStep step : std::span(path_).subspan(path_start_)) {
      Edge& edge = tree_.edges[step.edge];
      held_.push_back({step.edge, edge.mover_value});
      const float sum = edge.mover_value * static_cast<float>(edge.visits);
      edge.mover_value =
          edge.proven ? edge.mover_value : (sum - 1) / static_cast<float>(edge.visits + 1);
      ++edge.visits;
    }
  }

  void BackUp() {
    for (const HeldEdge held : held_ | std::views::reverse) {
      tree_.edges[held.edge].mover_value = held.mover_value;
      --tree_.edges[held.edge].visits;
    }
    held_.clear();
    bool may_be_proven = true;
    for (const PathStep step : path_ | std::views::reverse) {
      Node& node = tree_.nodes[step.node];
      Edge& edge = tree_.edges[step.edge];
      const Player mover = game_.ToAct(node.state);
      const float before = edge.mover_value * static_cast<float>(edge.visits);
      edge.mover_value =
          ValueFor(mover, edge.outcomes > 0 ? tree_.WhiteValueOf(edge) : node.white_evaluation);
      const float after = edge.mover_value * static_cast<float>(++edge.visits);
      node.white_sum += ValueFor(mover, after - before);
      ++node.visits;
      if (may_be_proven && !edge.proven && AreOutcomesProven(edge)) Prove(node, edge);
      if (!node.proven) node.white_value = MeanValue(node, mover);
      // The step before one from the root is the last of another simulation.
      may_be_proven = node.proven || step.node == kRoot;
    }
    path_.clear();
  }

 private:
  using Link = Nodes<G>::Link;

  static constexpr size_t kOutcomesPerVisit = 2;
  // Above the score of any action that UCT has tried.
  static constexpr float kUntriedFirst = 1e4f;

  struct PathStep {
    NodeId node;
    uint32_t edge;
  };

  struct HeldEdge {
    uint32_t edge;
    float mover_value;
  };

  // The root has new priors, and its edges are in the game's order.
  void AdoptInheritedEdges() {
    Node& root = tree_.nodes[kRoot];
    const std::span<Edge> edges = tree_.EdgesOf(root);
    for (Edge old : inherited_edges_) {
      if (old.outcomes == 0) continue;
      Edge& edge = *std::ranges::find(edges, old.action, &Edge::action);
      old.prior = edge.prior;
      edge = old;
      root.white_sum += tree_.WhiteValueOf(edge) * static_cast<float>(edge.visits);
      root.visits += edge.visits;
      if (edge.proven) Prove(root, edge);
    }
  }

  // Search tries bad actions to refute them, but nobody would play them. So they count for less
  // than their visits.
  float MeanValue(const Node& node, Player mover) const {
    const auto mean = static_cast<float>(node.white_sum / node.visits);
    if (options_.focus == 0 || node.visited_edges == 0) return mean;
    const auto visited = tree_.EdgesOf(node).first(node.visited_edges);
    const float reference = ValueFor(mover, mean);
    float sum = ValueFor(mover, node.white_evaluation);
    float weights = 1;
    for (const Edge& edge : visited) {
      const float gap = 1 + options_.focus * std::max(reference - edge.mover_value, 0.0f);
      const float weight = static_cast<float>(edge.visits) / (gap * gap);
      sum += weight * edge.mover_value;
      weights += weight;
    }
    return ValueFor(mover, sum / weights);
  }

  bool AreOutcomesProven(const Edge& edge) const {
    if (edge.outcomes <= 1) return edge.outcomes == 1 && node(edge.target).proven;
    return std::ranges::all_of(tree_.LinksOf(edge),
                               [&](const Link& link) { return node(link.node).proven; });
  }

  // A node is proven by one action that wins whatever is rolled, or else by all of its actions.
  void Prove(Node& node, Edge& edge) {
    edge.proven = true;
    if (++node.proven_edges < node.edge_count && !edge.IsWon()) return;
    const Edge& best = tree_.BestProven(node);
    node.proven = true;
    node.white_value = ValueFor(game_.ToAct(node.state), best.mover_value);
    node.plies_to_end = static_cast<uint8_t>(std::min(tree_.PliesToEnd(best), UINT8_MAX));
  }

  void BringUpNextEdge(const Node& node) {
    Edge* const first = &tree_.edges[node.first_edge] + node.visited_edges;
    Edge* const last = &tree_.edges[node.first_edge] + node.edge_count;
    Edge* likeliest = first;
    float highest = 0;
    for (Edge* edge = first; edge != last; ++edge) {
      likeliest = edge->prior > highest ? edge : likeliest;
      highest = std::max(highest, edge->prior);
    }
    if (likeliest != first) std::swap(*first, *likeliest);
  }

  float ExplorationAt(const Node& node) const {
    const auto visits = static_cast<float>(node.visits);
    return options_.exploration * std::sqrt(uct_ ? Log(visits) : visits);
  }

  float Score(const Edge& edge, float weight) const {
    const auto visits = static_cast<float>(edge.visits);
    return edge.mover_value +
           (uct_ ? weight / std::sqrt(visits) : weight * edge.prior / (visits + 1));
  }

  float UntriedScore(const Node& node, const Edge& edge, float weight) const {
    if (uct_) return kUntriedFirst * (1 + edge.prior);
    return ValueFor(game_.ToAct(node.state), node.white_value) - options_.first_play +
           weight * edge.prior;
  }

  // Of the unvisited edges only the likeliest can win, so the rest are not looked at.
  uint32_t SelectEdge(Node& node) {
    const Edge* edges = &tree_.edges[node.first_edge];
    const float weight = ExplorationAt(node);
    const bool has_untried = node.visited_edges < node.edge_count;
    uint32_t best = has_untried ? node.visited_edges : 0;
    float best_score = -INFINITY;
    // Where all seems lost, a proven loss must still not come before an untried action.
    if (has_untried) best_score = std::max(UntriedScore(node, edges[best], weight), -1.0f);
    for (uint32_t i = 0; i < node.visited_edges; ++i) {
      const float score = edges[i].IsLost() ? -2 : Score(edges[i], weight);
      best = score > best_score ? i : best;
      best_score = std::max(best_score, score);
    }
    if (best == node.visited_edges) {
      ++node.visited_edges;
      BringUpNextEdge(node);
    }
    return node.first_edge + best;
  }

  // The unproven outcome whose visits lag its probability most, if there is one.
  NodeId SelectOutcome(const Edge& edge) const {
    if (edge.outcomes == 1) return node(edge.target).proven ? kNoNode : edge.target;
    NodeId best = kNoNode;
    float best_lag = 0;
    for (const Link& link : tree_.LinksOf(edge)) {
      const Node& child = node(link.node);
      if (child.proven) continue;
      if (child.visits == 0) return link.node;
      const float lag = link.probability / static_cast<float>(child.visits);
      best = lag > best_lag ? link.node : best;
      best_lag = std::max(best_lag, lag);
    }
    return best;
  }

  void Follow(NodeId id, uint32_t edge) {
    path_.push_back({id, edge});
    history_.push_back(game_.Hash(node(id).state));
    if (tree_.edges[edge].outcomes > 0) {
      frontier_ = SelectOutcome(tree_.edges[edge]);
    } else {
      Expand(id, tree_.edges[edge]);
      frontier_ = kNoNode;
    }
  }

  // Adds every outcome at once, so that an edge's value is a true mean from its first visit. A wide
  // roll must first earn that work by its visits, and counts as its node's evaluation until then.
  void Expand(NodeId parent, Edge& edge) {
    OutcomeList outcomes;
    game_.Outcomes(node(parent).state, edge.action, outcomes);
    const bool is_wide = outcomes.size() > kNarrowOutcomes;
    if (is_wide && parent != kRoot && edge.visits < outcomes.size() / kOutcomesPerVisit) return;
    edge.outcomes = static_cast<uint8_t>(outcomes.size());
    edge.target = static_cast<uint32_t>(tree_.links.size());
    for (const Branch& branch : outcomes) {
      NodeId child = branch.shared ? node(parent).shared_child : kNoNode;
      if (child == kNoNode) child = AddChild(parent, edge.action, branch.outcome);
      if (branch.shared) tree_.nodes[parent].shared_child = child;
      if (edge.outcomes == 1) {
        edge.target = child;
      } else {
        *tree_.links.Extend(1) = {child, branch.probability};
      }
    }
  }

  NodeId AddChild(NodeId parent, Action action, Outcome outcome) {
    const auto id = static_cast<NodeId>(tree_.nodes.size());
    Node* const memory = tree_.nodes.Extend(1);
    Node& child = *new (memory) Node{.state = node(parent).state};
    game_.Apply(child.state, action, outcome);
    const Verdict verdict = Judge(game_, child.state, history_);
    child.proven = verdict.IsOver();
    child.white_value = WhiteValue(verdict.result);
    if (!child.proven) unvalued_.push_back(id);
    return id;
  }

  const G& game_;
  const MctsOptions options_;
  const bool uct_;
  Nodes<G> tree_;
  // What `Reset` copies into.
  Nodes<G> spare_;
  std::vector<Edge> inherited_edges_;
  size_t inherited_nodes_ = 0;

  // The simulations under way, end to end, and where the latest starts.
  std::vector<PathStep> path_;
  size_t path_start_ = 0;
  std::vector<HeldEdge> held_;
  std::vector<NodeId> unvalued_;
  History history_;
  size_t root_history_ = 0;
  NodeId frontier_ = kNoNode;
};

}  // namespace alea::mcts
