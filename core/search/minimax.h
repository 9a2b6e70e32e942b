#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <stop_token>
#include <utility>
#include <vector>

#include "alea/core/eval/evaluators.h"
#include "alea/core/game/history.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/stopwatch.h"

namespace alea {

// Expectiminimax by iterative deepening, with alpha-beta at decisions and Ballard's Star1 at rolls.
//
// Every value and window belongs to the player who acts in the state at hand, and is turned around
// only where that player changes. Results are fail-soft: a value outside the window is a bound.
template <Game G, Evaluator<G> E>
class Minimax {
 public:
  using State = G::State;
  using Action = G::Action;

  Minimax(const G& game, const MinimaxOptions& options, Budget budget)
      : game_(game), options_(options), budget_(budget) {}

  void Search(E& evaluator, const State& state, const History& history, Rng& rng,
              const std::stop_token& stop, Decision& decision) {
    if constexpr (requires { evaluator.Seed(rng); }) evaluator.Seed(rng);
    evaluator_ = &evaluator;
    stop_ = &stop;
    history_ = history;
    stopwatch_.Restart();
    nodes_ = 0;
    aborted_ = false;

    // Equal actions are chosen among at random, so that games differ.
    game_.LegalActions(state, root_actions_);
    root_order_.resize(root_actions_.size());
    std::iota(root_order_.begin(), root_order_.end(), 0);
    rng.Shuffle(std::span(root_order_));

    decision.Clear();
    decision.searched = true;
    decision.action = root_order_.front();
    decision.white_value = evaluator.WhiteValue(state);
    // An unpruned search gains nothing from the shallower ones, unless it may be cut short.
    const bool deepen = options_.prune || budget_.nodes > 0 || budget_.seconds > 0;
    for (int depth = deepen ? 1 : options_.depth; depth <= options_.depth && !aborted_; ++depth) {
      SearchRoot(state, depth, decision);
      if (std::abs(decision.white_value) >= 1) break;
    }
    decision.nodes = nodes_;
    decision.reports.resize(root_actions_.size());
    decision.reports[decision.action] = {1, 0, true, decision.white_value};
  }

 private:
  // How far beyond its depth the search follows urgent actions.
  static constexpr int kQuiescenceDepth = 4;

  struct Window {
    float alpha;
    float beta;
  };

  // What is known of the one state that all of a node's shared outcomes lead to.
  struct Bounds {
    float lower = -1;
    float upper = 1;
  };

  struct Ranked {
    int urgency;
    Action action;
  };

  // Keeps whatever an unfinished depth has proven: the earlier best is always searched first.
  void SearchRoot(const State& state, int depth, Decision& decision) {
    history_.push_back(game_.Hash(state));
    Bounds shared;
    float best = -2;
    for (auto next = root_order_.begin(); next != root_order_.end(); ++next) {
      const Window window = {options_.prune ? std::max(best, -1.0f) : -1, 1};
      const float value = ActionValue(state, root_actions_[*next], depth - 1, window, shared);
      if (aborted_) break;
      if (value <= best) continue;
      best = value;
      decision.action = *next;
      decision.white_value = ValueFor(game_.ToAct(state), value);
      std::rotate(root_order_.begin(), next, next + 1);
      if (best >= 1 && options_.prune) break;
    }
    if (!aborted_) decision.depth = depth;
    history_.pop_back();
  }

  float Value(const State& state, int depth, Window window) {
    if (++nodes_ == budget_.nodes || nodes_ % 256 == 0) CheckBudget();
    const Player mover = game_.ToAct(state);
    if (const Verdict verdict = Judge(game_, state, history_); verdict.IsOver()) {
      return ValueFor(mover, WhiteValue(verdict.result));
    }
    float best = -1;
    if (depth <= 0) {
      best = ValueFor(mover, evaluator_->WhiteValue(state));
      if (options_.plain || depth == -kQuiescenceDepth) return best;
      if (best >= window.beta && options_.prune) return best;
    }

    FixedList<Ranked, G::kMaxActions> ranked;
    Rank(state, depth > 0, ranked);
    history_.push_back(game_.Hash(state));
    Bounds shared;
    for (const Ranked& next : ranked) {
      const Window narrowed = {options_.prune ? std::max(window.alpha, best) : -1, window.beta};
      best = std::max(best, ActionValue(state, next.action, depth - 1, narrowed, shared));
      if (aborted_ || (best >= window.beta && options_.prune)) break;
    }
    history_.pop_back();
    return best;
  }

  // Urgent actions first, the most urgent at the front, and otherwise in the game's order.
  void Rank(const State& state, bool with_quiet, FixedList<Ranked, G::kMaxActions>& ranked) const {
    ActionList<G> actions;
    game_.LegalActions(state, actions);
    size_t quiet = 0;
    for (const Action action : actions) {
      const int urgency = game_.Urgency(state, action);
      if (urgency == 0) {
        actions[quiet++] = action;
        continue;
      }
      ranked.push_back({urgency, action});
      for (size_t i = ranked.size() - 1; i > 0 && ranked[i - 1].urgency < urgency; --i) {
        std::swap(ranked[i - 1], ranked[i]);
      }
    }
    for (size_t i = 0; with_quiet && i < quiet; ++i) ranked.push_back({0, actions[i]});
  }

  // Star1: each outcome is searched only for the values that could bring the mean inside the
  // window, were the others at their best or worst.
  float ActionValue(const State& state, Action action, int depth, Window window, Bounds& shared) {
    OutcomeList outcomes;
    game_.Outcomes(state, action, outcomes);
    if (outcomes.size() == 1)
      return OutcomeValue(state, action, outcomes[0].outcome, depth, window);

    float sum = 0;
    float unseen = 1;
    for (const Branch& branch : outcomes) {
      const float p = branch.probability;
      unseen = &branch == &outcomes.back() ? 0 : unseen - p;
      Window needed = {(window.alpha - sum - unseen) / p, (window.beta - sum + unseen) / p};
      if (!options_.prune) needed = {-2, 2};
      const float value = branch.shared && options_.prune
                              ? SharedValue(state, action, branch.outcome, depth, needed, shared)
                              : OutcomeValue(state, action, branch.outcome, depth, needed);
      sum += p * value;
      if (value <= needed.alpha) return std::min(sum + unseen, window.alpha);
      if (value >= needed.beta) return std::max(sum - unseen, window.beta);
    }
    return std::clamp(sum, -1.0f, 1.0f);
  }

  float SharedValue(const State& state, Action action, Outcome outcome, int depth, Window window,
                    Bounds& known) {
    if (known.lower >= window.beta || known.lower == known.upper) return known.lower;
    if (known.upper <= window.alpha) return known.upper;
    const float value = OutcomeValue(state, action, outcome, depth, window);
    if (value > window.alpha) known.lower = value;
    if (value < window.beta) known.upper = value;
    return value;
  }

  float OutcomeValue(const State& state, Action action, Outcome outcome, int depth, Window window) {
    if (aborted_) return 0;
    window = {std::max(window.alpha, -1.0f), std::min(window.beta, 1.0f)};
    State next = state;
    game_.Apply(next, action, outcome);
    if (game_.ToAct(next) == game_.ToAct(state)) return Value(next, depth, window);
    return -Value(next, depth, {-window.beta, -window.alpha});
  }

  void CheckBudget() {
    aborted_ = nodes_ == budget_.nodes || stop_->stop_requested() ||
               (budget_.seconds > 0 && stopwatch_.Seconds() >= budget_.seconds);
  }

  const G& game_;
  const MinimaxOptions options_;
  const Budget budget_;

  E* evaluator_ = nullptr;
  const std::stop_token* stop_ = nullptr;
  History history_;
  ActionList<G> root_actions_;
  std::vector<uint16_t> root_order_;
  Stopwatch stopwatch_;
  uint64_t nodes_ = 0;
  bool aborted_ = false;
};

}  // namespace alea
