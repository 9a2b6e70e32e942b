#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <stop_token>

#include "alea/core/eval/evaluators.h"
#include "alea/core/game/history.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/mcts/gumbel_root.h"
#include "alea/core/search/mcts/report.h"
#include "alea/core/search/mcts/tree.h"
#include "alea/core/search/request.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/stopwatch.h"

namespace alea {

// Monte Carlo tree search. It runs until it needs an evaluator, says what for, and goes on when
// called again; `Search` drives it with an evaluator that is at hand. The tree lasts from one
// search to the next, until `NewGame`.
template <Game G>
class Mcts {
 public:
  using State = G::State;
  using Action = G::Action;
  using Tree = mcts::Tree<G>;
  using NodeId = mcts::NodeId;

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
        has_policy_(has_policy),
        tree_(game, options),
        gumbel_(options) {}

  void NewGame() { played_.reset(); }

  // `rng` must last until the root has its priors, and `request`, if any, until the report. Returns
  // the first need.
  Need Start(const State& state, const History& history, Rng& rng, const Request* request) {
    request_ = request;
    budget_ = BudgetFor(request);
    planned_seconds_ = budget_.seconds;
    if (const double left = request != nullptr ? request->seconds_to_stop : 0; left > 0) {
      planned_seconds_ = budget_.seconds > 0 ? std::min(budget_.seconds, left) : left;
    }
    if (planned_seconds_ > 0) stopwatch_.Restart();
    // Copying a large tree must not use up a short budget.
    constexpr double kVisitsCopiedPerSecond = 1e6;
    const auto most_visits = static_cast<uint64_t>(budget_.seconds * kVisitsCopiedPerSecond);
    const bool inherits = played_ && !IsRestricted();
    tree_.Reset(state, history, inherits ? &tree_.root_edges()[*played_] : nullptr,
                budget_.seconds > 0 ? most_visits : UINT64_MAX);
    // Nor may it leave too little room for a search of its own.
    if (Bytes() > MostBytes() / 2) tree_.Reset(state, history, nullptr, 0);
    first_bytes_ = Bytes();
    played_.reset();
    rng_ = &rng;
    stage_ = Stage::kRoot;
    simulations_ = 0;
    held_ = 0;
    next_lines_ = kFirstLines;
    return Need::kValues;
  }

  // Call once the last need has been met.
  Need Continue(const std::stop_token& stop) {
    if (stage_ == Stage::kRoot) {
      if (tree_.root_edges().empty()) return Need::kPriors;
      RetireLostActions();
      BeginSimulation();
    }
    while (true) {
      if (stage_ == Stage::kEvaluating) {
        EndSimulations();
        if (IsSpent(stop)) return Need::kNothing;
        if (simulations_ >= next_lines_) TellProgress();
        BeginSimulation();
      }
      const auto descent = tree_.Descend();
      if (descent == Tree::Descent::kNeedsPriors) return Need::kPriors;
      if (descent == Tree::Descent::kEnded) {
        ++held_;
        gumbel_.Advance();
        if (MayHoldMore()) {
          tree_.Hold();
          BeginSimulation();
          continue;
        }
      }
      stage_ = Stage::kEvaluating;
      if (!tree_.unvalued().empty()) return Need::kValues;
    }
  }

  const Tree& tree() const { return tree_; }
  NodeId NodeWithoutPriors() const {
    return stage_ == Stage::kRoot ? mcts::kRoot : tree_.frontier();
  }

  void SetValue(NodeId node, float white_value) {
    if (node == mcts::kRoot) root_value_ = ValueFor(RootMover(), white_value);
    tree_.SetValue(node, white_value);
  }

  // `actions` are the node's legal actions, in the game's order. Overwrites `logits`.
  void SetPriors(NodeId node, std::span<const Action> actions, std::span<float> logits) {
    if (node == mcts::kRoot) return SetRootPriors(actions, logits);
    ToPriors(logits);
    tree_.SetPriors(node, actions, logits);
  }

  void Report(Decision& decision) {
    Report(gumbel_, decision);
    if (options_.reuse && !IsRestricted()) played_ = decision.action;
  }

  template <Evaluator<G> E>
  void Search(E& evaluator, const State& state, const History& history, Rng& rng,
              const std::stop_token& stop, Decision& decision, const Request* request = nullptr) {
    if constexpr (requires { evaluator.Seed(rng); }) evaluator.Seed(rng);
    if constexpr (requires { evaluator.BytesPerNode(); }) {
      bytes_per_node_ = evaluator.BytesPerNode();
    }
    for (Need need = Start(state, history, rng, request); need != Need::kNothing;
         need = Continue(stop)) {
      if (need == Need::kPriors) {
        SupplyPriors(evaluator, NodeWithoutPriors());
        continue;
      }
      for (const NodeId node : tree_.unvalued()) {
        if constexpr (PolicyEvaluator<E, G>) {
          SetValue(node, evaluator.WhiteValue(tree_.node(node).state, node));
        } else {
          SetValue(node, evaluator.WhiteValue(tree_.node(node).state));
        }
      }
    }
    Report(decision);
  }

 private:
  enum class Stage : uint8_t { kRoot, kDescending, kEvaluating };

  // A request hears of the lines after this many simulations, and at each doubling.
  static constexpr uint64_t kFirstLines = 1024;

  bool IsGumbel() const { return options_.policy == MctsPolicy::kGumbel; }
  bool IsRestricted() const { return request_ != nullptr && !request_->actions.empty(); }
  Player RootMover() const { return game_.ToAct(tree_.node(mcts::kRoot).state); }

  // A depth means nothing here, and alone it leaves the budget as it was.
  Budget BudgetFor(const Request* request) const {
    if (request == nullptr || !request->budget) return own_budget_;
    const Budget asked = *request->budget;
    const bool meant = asked.nodes > 0 || asked.seconds > 0 || request->depth == kMaxDepth;
    return meant ? asked : own_budget_;
  }

  size_t Considered() const {
    if (options_.considered > 0) return options_.considered;
    if (!has_policy_) return G::kMaxActions;
    const size_t by_budget = budget_.nodes == 0 ? 32 : std::max<size_t>(8, budget_.nodes / 16);
    return std::max<size_t>(by_budget, request_ != nullptr ? request_->lines : 1);
  }

  void ToPriors(std::span<float> logits) const {
    const float sharpness = 1 / options_.temperature;
    for (float& logit : logits) logit *= sharpness;
    Softmax(logits);
  }

  // The root has an edge for each action that the request allows.
  void SetRootPriors(std::span<const Action> actions, std::span<float> logits) {
    legal_actions_ = actions.size();
    ActionList<G> allowed;
    if (IsRestricted()) {
      for (size_t i = 0; i < actions.size(); ++i) {
        if (!request_->Allows(i)) continue;
        logits[allowed.size()] = logits[i];
        allowed.push_back(actions[i]);
      }
      actions = allowed;
      logits = logits.first(allowed.size());
    }
    if (IsGumbel()) gumbel_.Reset(logits, Considered(), *rng_);
    ToPriors(logits);
    if (!IsGumbel()) AddDirichletNoise(logits);
    tree_.SetPriors(mcts::kRoot, actions, logits);
  }

  // As AlphaZero does, with a quarter of the weight and a flat distribution.
  void AddDirichletNoise(std::span<float> priors) {
    const float share = std::min(options_.noise / 4, 1.0f);
    float draws[G::kMaxActions];
    float sum = 0;
    for (size_t i = 0; i < priors.size(); ++i) sum += draws[i] = -Log(rng_->UniformFloat());
    for (size_t i = 0; i < priors.size(); ++i) priors[i] += share * (draws[i] / sum - priors[i]);
  }

  template <typename E>
  void SupplyPriors(E& evaluator, NodeId node) {
    const State& state = tree_.node(node).state;
    ActionList<G> actions;
    game_.LegalActions(state, actions);
    float logits[G::kMaxActions];
    if constexpr (PolicyEvaluator<E, G>) {
      if (tree_.IsInherited(node)) evaluator.WhiteValue(state, node);
      evaluator.Logits(state, node, actions, logits);
    } else {
      std::fill_n(logits, actions.size(), 0.0f);
    }
    SetPriors(node, actions, {logits, actions.size()});
  }

  size_t Bytes() const {
    return tree_.nodes().Bytes() + tree_.nodes().nodes.size() * bytes_per_node_;
  }
  // The other half is for the copy that the next search starts from.
  size_t MostBytes() const { return options_.memory_bytes / 2; }

  bool IsSpent(const std::stop_token& stop) const {
    return simulations_ == budget_.nodes || Bytes() > MostBytes() ||
           tree_.node(mcts::kRoot).proven || stop.stop_requested() ||
           (budget_.seconds > 0 && stopwatch_.Seconds() >= budget_.seconds);
  }

  // True between two of the Gumbel root's passes, if one more would overrun its phase. The phases
  // share whichever runs out first: simulations, time or memory.
  bool IsHalvingDue() const {
    if (!IsGumbel() || !gumbel_.IsBetweenPasses()) return false;
    const auto done = static_cast<double>(simulations_ + held_);
    const double after = done + static_cast<double>(gumbel_.candidates().size());
    const double filled = static_cast<double>(Bytes() - first_bytes_) /
                          static_cast<double>(MostBytes() - first_bytes_);
    return gumbel_.IsHalvingDue(
        std::max({budget_.nodes > 0 ? after / static_cast<double>(budget_.nodes) : 0,
                  planned_seconds_ > 0 ? stopwatch_.Seconds() / planned_seconds_ : 0,
                  filled * after / done}));
  }

  // Halving must wait for the true values.
  bool MayHoldMore() const {
    return held_ < options_.batch && simulations_ + held_ != budget_.nodes && !IsHalvingDue();
  }

  void BeginSimulation() {
    if (held_ == 0 && simulations_ > 0 && IsHalvingDue()) {
      for (const size_t action : gumbel_.candidates()) {
        const auto& edge = tree_.root_edges()[action];
        if (edge.visits == 0) continue;
        gumbel_.Update(action, ValueFor(RootMover(), tree_.nodes().WhiteValueOf(edge)),
                       edge.visits);
      }
      gumbel_.Halve();
    }
    tree_.Begin(IsGumbel() ? gumbel_.Next() : tree_.SelectRootEdge());
    stage_ = Stage::kDescending;
  }

  void EndSimulations() {
    const int proven = tree_.node(mcts::kRoot).proven_edges;
    tree_.BackUp();
    simulations_ += std::exchange(held_, 0);
    if (tree_.node(mcts::kRoot).proven_edges != proven) RetireLostActions();
  }

  void RetireLostActions() {
    if (!IsGumbel() || tree_.node(mcts::kRoot).proven_edges == 0) return;
    for (size_t action = 0; action < tree_.root_edges().size(); ++action) {
      if (tree_.root_edges()[action].IsLost()) gumbel_.Retire(action);
    }
  }

  void Report(GumbelRoot& gumbel, Decision& decision) const {
    mcts::Report(game_, tree_.nodes(), IsGumbel() ? &gumbel : nullptr, root_value_, decision);
    decision.nodes = simulations_;
    decision.cut_short = Bytes() > MostBytes() && simulations_ != budget_.nodes;
    if (request_ == nullptr) return;
    std::vector<Line> lines;
    if (request_->on_lines) lines = mcts::Lines(game_, tree_.nodes(), decision, request_->lines);
    if (IsRestricted()) mcts::NumberByLegalActions(*request_, legal_actions_, decision);
    if (!request_->on_lines) return;
    decision.depth = static_cast<int>(lines.front().steps.size());
    request_->on_lines(decision, lines);
  }

  // On copies, so that being watched does not change the search.
  void TellProgress() {
    next_lines_ = 2 * simulations_;
    if (request_ == nullptr || !request_->on_lines || request_->only_final_lines) return;
    GumbelRoot gumbel = gumbel_;
    Decision decision;
    Report(gumbel, decision);
  }

  const G& game_;
  const MctsOptions options_;
  const Budget own_budget_;
  const bool has_policy_;
  size_t bytes_per_node_ = 0;
  Tree tree_;
  GumbelRoot gumbel_;
  // The root's edge that the last search chose, if its tree may be used again.
  std::optional<size_t> played_;

  // Of the search under way.
  Budget budget_;
  const Request* request_ = nullptr;
  Rng* rng_ = nullptr;
  Stopwatch stopwatch_;
  double planned_seconds_ = 0;
  size_t first_bytes_ = 0;
  size_t legal_actions_ = 0;
  Stage stage_ = Stage::kRoot;
  float root_value_ = 0;
  uint64_t simulations_ = 0;
  // Simulations that have reached their leaves, and are not backed up yet.
  int held_ = 0;
  uint64_t next_lines_ = 0;
};

}  // namespace alea
