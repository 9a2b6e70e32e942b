#pragma once

// What an MCTS tree says: the decision, and principal variations.

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "alea/core/search/agent.h"
#include "alea/core/search/mcts/gumbel_root.h"
#include "alea/core/search/mcts/nodes.h"
#include "alea/core/search/request.h"

namespace alea::mcts {

// Orders edges by how much search believes in them.
template <typename Edge>
auto Standing(const Edge& edge) {
  return std::tuple(edge.IsWon(), !edge.IsLost(), edge.visits, edge.mover_value);
}

// Fills in all but the nodes. Without `gumbel`, the choice and the policy go by visits. `own_value`
// is the root's evaluation, for its mover.
template <Game G>
void Report(const G& game, const Nodes<G>& tree, GumbelRoot* gumbel, float own_value,
            Decision& decision) {
  using Edge = Nodes<G>::Edge;
  const auto& root = tree.nodes[kRoot];
  const std::span<const Edge> edges = tree.EdgesOf(root);
  const Player mover = game.ToAct(root.state);
  decision.Clear();
  decision.searched = true;
  decision.reports.resize(edges.size());
  for (size_t i = 0; i < edges.size(); ++i) {
    if (edges[i].visits == 0) continue;
    const float value = tree.WhiteValueOf(edges[i]);
    const float share = static_cast<float>(edges[i].visits) / static_cast<float>(root.visits - 1);
    decision.reports[i] = {share, edges[i].visits, true, value};
    if (gumbel != nullptr) gumbel->Update(i, ValueFor(mover, value), edges[i].visits);
  }
  if (root.proven) {
    decision.action = &tree.BestProven(root) - edges.data();
    for (ActionReport& report : decision.reports) report.policy = 0;
    decision.reports[decision.action].policy = 1;
  } else if (gumbel != nullptr) {
    decision.action = gumbel->Choice();
    gumbel->ImprovePolicy(own_value, decision.reports);
  } else {
    decision.action = std::ranges::max_element(edges, {}, Standing<Edge>) - edges.begin();
  }

  // An untried action is chosen only where the tried ones are proven to lose.
  const Edge& chosen = edges[decision.action];
  decision.white_value =
      chosen.visits > 0 ? decision.reports[decision.action].white_value : root.white_value;
  for (size_t outcome = 0; outcome < chosen.outcomes; ++outcome) {
    decision.outcome_white_values.push_back(tree.nodes[tree.Child(chosen, outcome)].white_value);
  }
}

// For a root that has edges only for the actions that `request` allows.
inline void NumberByLegalActions(const Request& request, size_t legal_actions, Decision& decision) {
  const std::vector<ActionReport> by_edge = std::exchange(decision.reports, {});
  const size_t chosen = decision.action;
  decision.reports.resize(legal_actions);
  for (size_t action = 0, edge = 0; action < legal_actions; ++action) {
    if (!request.Allows(action)) continue;
    if (edge == chosen) decision.action = action;
    decision.reports[action] = by_edge[edge++];
  }
}

// Follows the best action and its likeliest outcome, as far as the tree goes.
template <Game G>
Line LineOf(const G& game, const Nodes<G>& tree, size_t first, float white_value) {
  using Edge = Nodes<G>::Edge;
  const auto* node = &tree.nodes[kRoot];
  const Edge* edge = &tree.EdgesOf(*node)[first];
  Line line = {white_value, edge->IsWon() || edge->IsLost() ? tree.PliesToEnd(*edge) : 0, {}};
  ActionList<G> actions;
  OutcomeList outcomes;
  while (true) {
    game.LegalActions(node->state, actions);
    game.Outcomes(node->state, edge->action, outcomes);
    const Branch* likeliest = std::ranges::max_element(outcomes, {}, &Branch::weight);
    const size_t index = std::ranges::find(actions, edge->action) - actions.begin();
    line.steps.push_back({index, likeliest->outcome});
    if (edge->outcomes == 0) return line;
    node = &tree.nodes[tree.Child(*edge, likeliest - outcomes.begin())];
    if (node->visited_edges == 0) return line;
    const auto visited = tree.EdgesOf(*node).first(node->visited_edges);
    edge = node->proven ? &tree.BestProven(*node)
                        : &*std::ranges::max_element(visited, {}, Standing<Edge>);
  }
}

// Up to `count` lines: that of the decision, then those of the other actions that were tried.
template <Game G>
std::vector<Line> Lines(const G& game, const Nodes<G>& tree, const Decision& decision,
                        size_t count) {
  const auto edges = tree.EdgesOf(tree.nodes[kRoot]);
  std::vector<size_t> order(edges.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return Standing(edges[i]); });
  std::vector<Line> lines = {LineOf(game, tree, decision.action, decision.white_value)};
  for (const size_t i : order) {
    if (lines.size() == count || i == decision.action || edges[i].visits == 0) continue;
    lines.push_back(LineOf(game, tree, i, decision.reports[i].white_value));
  }
  return lines;
}

}  // namespace alea::mcts
