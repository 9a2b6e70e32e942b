#pragma once

#include <algorithm>
#include <span>
#include <stop_token>

#include "alea/core/eval/evaluators.h"
#include "alea/core/game/history.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/gumbel_root.h"
#include "alea/core/search/mcts_tree.h"
#include "alea/core/search/request.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/stopwatch.h"

namespace alea {

// Monte Carlo tree search with a Gumbel root. It runs until it needs an evaluator, says what for,
// and goes on when called again; `Search` drives it with an evaluator that is at hand.
template <Game G>
class Mcts {
 public:
  using State = G::State;
  using Action = G::Action;
  using Tree = MctsTree<G>;
  using NodeId = Tree::NodeId;

  enum class Need : uint8_t {
    // `SetValue` for each of `tree().unvalued()`. The priors may be set at the same time.
    kValues,
    // `SetPriors` for `NodeWithoutPriors()`.
    kPriors,
    // `Report` the decision.
    kNothing,
  };

  // `has_policy` is false for an evaluator that gives every action the same logit.
  Mcts(const G& game, const MctsOptions& options, Budget budget, bool has_policy)
      : game_(game),
        options_(options),
        own_budget_(budget),
        budget_(budget),
        has_policy_(has_policy),
        tree_(game, options.exploration),
        root_(options) {}

  // Call before `Start`. A depth means nothing here, and alone it leaves the budget as it was.
  void Heed(const Request* request) {
    budget_ = own_budget_;
    if (request == nullptr || !request->budget) return;
    const Budget asked = *request->budget;
    if (asked.nodes > 0 || asked.seconds > 0 || request->depth == kMaxDepth) budget_ = asked;
  }

  // `rng` must last until the root has its priors. Returns the first need.
  Need Start(const State& state, const History& history, Rng& rng) {
    if (budget_.seconds > 0) stopwatch_.Restart();
    tree_.Reset(state, history);
    rng_ = &rng;
    stage_ = Stage::kRoot;
    simulations_ = 0;
    in_pass_ = 0;
    return Need::kValues;
  }

  // Call once the last need has been met.
  Need Continue(const std::stop_token& stop) {
    if (stage_ == Stage::kRoot) {
      if (tree_.root_edges().empty()) return Need::kPriors;
      root_value_ = ValueFor(RootMover(), tree_.WhiteValueOf(Tree::kRoot));
      BeginSimulation();
    }
    while (true) {
      if (stage_ == Stage::kDescending) {
        if (!tree_.Descend()) return Need::kPriors;
        stage_ = Stage::kEvaluating;
        if (!tree_.unvalued().empty()) return Need::kValues;
      }
      tree_.BackUp();
      ++simulations_;
      if (IsSpent(stop)) return Need::kNothing;
      BeginSimulation();
    }
  }

  const Tree& tree() const { return tree_; }
  NodeId NodeWithoutPriors() const {
    return stage_ == Stage::kRoot ? Tree::kRoot : tree_.frontier();
  }

  void SetValue(NodeId node, float white_value) { tree_.SetValue(node, white_value); }

  // `actions` are the node's legal actions, in the game's order. Overwrites `logits`.
  void SetPriors(NodeId node, std::span<const Action> actions, std::span<float> logits) {
    if (node == Tree::kRoot) root_.Reset(logits, Considered(), *rng_);
    tree_.SetPriors(node, actions, logits);
  }

  void Report(Decision& decision) {
    decision.Clear();
    const auto edges = tree_.root_edges();
    decision.reports.resize(edges.size());
    for (size_t i = 0; i < edges.size(); ++i) {
      if (edges[i].visits == 0) continue;
      UpdateRoot(i);
      decision.reports[i] = {0, edges[i].visits, true, tree_.WhiteValueOf(edges[i])};
    }
    root_.ImprovePolicy(root_value_, decision.reports);
    decision.action = root_.Choice();
    decision.searched = true;
    decision.white_value = decision.reports[decision.action].white_value;
    decision.nodes = simulations_;
    const auto& chosen = edges[decision.action];
    for (size_t outcome = 0; outcome < chosen.outcomes; ++outcome) {
      decision.outcome_white_values.push_back(tree_.WhiteValueOf(tree_.Child(chosen, outcome)));
    }
  }

  template <Evaluator<G> E>
  void Search(E& evaluator, const State& state, const History& history, Rng& rng,
              const std::stop_token& stop, Decision& decision, const Request* request = nullptr) {
    Heed(request);
    if constexpr (requires { evaluator.Seed(rng); }) evaluator.Seed(rng);
    if constexpr (requires { evaluator.BytesPerNode(); })
      bytes_per_node_ = evaluator.BytesPerNode();
    for (Need need = Start(state, history, rng); need != Need::kNothing; need = Continue(stop)) {
      if (need == Need::kPriors) {
        SupplyPriors(evaluator, NodeWithoutPriors());
        continue;
      }
      for (const NodeId node : tree_.unvalued()) {
        if constexpr (PolicyEvaluator<E, G>) {
          SetValue(node, evaluator.WhiteValue(tree_.state(node), node));
        } else {
          SetValue(node, evaluator.WhiteValue(tree_.state(node)));
        }
      }
    }
    Report(decision);
  }

 private:
  enum class Stage : uint8_t { kRoot, kDescending, kEvaluating };

  Player RootMover() const { return game_.ToAct(tree_.state(Tree::kRoot)); }

  size_t Considered() const {
    if (options_.considered > 0) return options_.considered;
    if (!has_policy_) return G::kMaxActions;
    return budget_.nodes == 0 ? 32 : std::max<size_t>(8, budget_.nodes / 16);
  }

  template <typename E>
  void SupplyPriors(E& evaluator, NodeId node) {
    ActionList<G> actions;
    game_.LegalActions(tree_.state(node), actions);
    float logits[G::kMaxActions];
    if constexpr (PolicyEvaluator<E, G>) {
      evaluator.Logits(tree_.state(node), node, actions, logits);
    } else {
      std::fill_n(logits, actions.size(), 0.0f);
    }
    SetPriors(node, actions, {logits, actions.size()});
  }

  bool IsSpent(const std::stop_token& stop) {
    // A growing vector holds its old contents and its new at once, hence the half.
    const size_t bytes = tree_.Bytes() + tree_.node_count() * bytes_per_node_;
    return simulations_ == budget_.nodes || bytes > options_.memory_bytes / 2 ||
           stop.stop_requested() ||
           (budget_.seconds > 0 && simulations_ % 16 == 0 &&
            stopwatch_.Seconds() >= budget_.seconds);
  }

  // The share of the budget that will be gone after one more pass.
  double ProgressAfterPass() const {
    const auto simulations = static_cast<double>(simulations_ + root_.candidates().size());
    return std::max(budget_.nodes > 0 ? simulations / static_cast<double>(budget_.nodes) : 0,
                    budget_.seconds > 0 ? stopwatch_.Seconds() / budget_.seconds : 0);
  }

  void UpdateRoot(size_t action) {
    const auto& edge = tree_.root_edges()[action];
    root_.Update(action, ValueFor(RootMover(), tree_.WhiteValueOf(edge)), edge.visits);
  }

  void BeginSimulation() {
    if (in_pass_ == root_.candidates().size()) {
      in_pass_ = 0;
      if (root_.candidates().size() > 2) {
        for (const size_t action : root_.candidates()) UpdateRoot(action);
        root_.HalveIfDue(ProgressAfterPass());
      }
    }
    tree_.Begin(root_.candidates()[in_pass_++]);
    stage_ = Stage::kDescending;
  }

  const G& game_;
  const MctsOptions options_;
  const Budget own_budget_;
  // Of the search under way.
  Budget budget_;
  const bool has_policy_;
  size_t bytes_per_node_ = 0;
  Tree tree_;
  GumbelRoot root_;

  Rng* rng_ = nullptr;
  Stopwatch stopwatch_;
  Stage stage_ = Stage::kRoot;
  float root_value_ = 0;
  uint64_t simulations_ = 0;
  size_t in_pass_ = 0;
};

}  // namespace alea
