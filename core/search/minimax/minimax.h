#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <span>
#include <stop_token>
#include <thread>
#include <vector>

#include "alea/core/eval/evaluators.h"
#include "alea/core/game/history.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/minimax/root_search.h"
#include "alea/core/search/minimax/transposition_table.h"
#include "alea/core/search/request.h"
#include "alea/core/search/search_config.h"

namespace alea {

// Expectiminimax by iterative deepening. Further threads search the same root and help only through
// the table ("lazy SMP"). The table lasts from one search to the next, until `NewGame`.
template <Game G, Evaluator<G> E>
class Minimax {
 public:
  using State = G::State;
  using Action = G::Action;

  Minimax(const G& game, const MinimaxOptions& options, Budget budget)
      : game_(game), options_(options), budget_(budget) {
    for (int i = 0; i < options.threads; ++i) roots_.emplace_back(game, options, table_);
  }

  void NewGame() {
    table_.Clear();
    searches_ = 0;
    for (Root& root : roots_) root.nodes().NewGame();
  }

  void Search(E& evaluator, const State& state, const History& history, Rng& rng,
              const std::stop_token& stop, Decision& decision, const Request* request = nullptr) {
    if constexpr (requires { evaluator.Seed(rng); }) evaluator.Seed(rng);
    const bool overridden = request != nullptr && request->budget;
    const Budget budget = overridden ? *request->budget : budget_;
    const int most_depth = overridden ? request->depth : options_.depth;
    const int mate_plies = request != nullptr && request->mate > 0 ? 2 * request->mate - 1 : 0;
    Root& root = roots_.front();
    root.nodes().counter().Start(budget, stop);
    table_.BeginSearch(EntriesFor(budget, most_depth), options_.memory_bytes);
    ++searches_;
    ListCandidates(state, rng, request);
    root.Begin(evaluator, state, history, candidates_, request ? request->lines : 1);

    // Threads would make the result a matter of timing, so they join only where it is one anyway.
    threads_ = budget.nodes == 0 && most_depth == kMaxDepth && mate_plies == 0 ? roots_.size() : 1;
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < threads_; ++i) helpers.push_back(Help(i, evaluator, state, history));

    // An unpruned search gains nothing from the shallower ones, unless it may be cut short.
    const bool deepen = options_.prune || budget.nodes > 0 || budget.seconds > 0;
    const int first_depth = deepen ? 1 : most_depth;
    finished_depth_ = 0;
    if (mate_plies == 0) {
      Iterate(state, first_depth, most_depth, request, decision);
    } else if (!Iterate(state, 1, std::min(mate_plies + 2, most_depth), request, decision,
                        mate_plies)) {
      // Pruning finds most mates far sooner, but only a search without it finds them all.
      table_.Clear();
      table_.BeginSearch(EntriesFor(budget, most_depth), options_.memory_bytes);
      root.nodes().selectivity().AllowPruning(false);
      Iterate(state, 1, std::min(mate_plies, most_depth), request, decision, mate_plies);
      root.nodes().selectivity().AllowPruning(true);
    }
    for (std::jthread& helper : helpers) helper.request_stop();
    helpers.clear();
    Report(state, decision);
    if (request != nullptr && request->on_lines && root.nodes().counter().spent()) {
      request->on_lines(decision, Lines(state, decision));
    }
    if (options_.luck) ValueOutcomes(state, stop, decision);
  }

 private:
  using Root = minimax::RootSearch<G, E>;
  using Candidate = Root::Candidate;

  // Iterative deepening. True if nothing is left to search for: the budget is spent, the result is
  // proven or, with `mate_plies`, a win is found within them.
  bool Iterate(const State& state, int first_depth, int last_depth, const Request* request,
               Decision& decision, int mate_plies = 0) {
    Root& root = roots_.front();
    for (int depth = first_depth; depth <= last_depth; ++depth) {
      if (!root.Deepen(searches_, depth)) return true;
      finished_depth_ = depth;
      if (request != nullptr && request->on_lines) {
        Report(state, decision);
        request->on_lines(decision, Lines(state, decision));
      }
      const int plies = !root.nodes().IsSelective() ? 0 : mate_plies > 0 ? mate_plies : depth;
      const auto is_proven = [&](const Candidate& leader) {
        return minimax::IsDecisive(leader.score) && minimax::kWin - std::abs(leader.score) <= plies;
      };
      if (std::ranges::all_of(root.leaders(), is_proven)) return true;
    }
    return false;
  }

  // A short search gets a small table, which is quick to clear and stays in the cache. It lasts for
  // the game, so it has room for more than one search.
  uint64_t EntriesFor(Budget budget, int depth) const {
    constexpr double kEntriesPerSecond = 3e6;
    uint64_t entries = options_.prune ? uint64_t{16} << std::min(3 * depth, 36) : 0;
    if (budget.nodes > 0) entries = std::min(entries, 2 * budget.nodes);
    if (budget.seconds > 0) {
      entries = std::min<uint64_t>(entries, budget.seconds * kEntriesPerSecond * options_.threads);
    }
    return entries;
  }

  // Equal actions are chosen among at random, so that games differ.
  void ListCandidates(const State& state, Rng& rng, const Request* request) {
    ActionList<G> actions;
    game_.LegalActions(state, actions);
    legal_actions_ = actions.size();
    candidates_.clear();
    for (size_t i = 0; i < actions.size(); ++i) {
      if (request != nullptr && !request->Allows(i)) continue;
      candidates_.push_back({static_cast<uint16_t>(i), actions[i]});
    }
    rng.Shuffle(std::span(candidates_));
  }

  // Every other helper skips the odd depths, so that the threads drift apart.
  std::jthread Help(size_t thread, const E& evaluator, const State& state, const History& history) {
    Root& root = roots_[thread];
    root.nodes().counter().Start({}, {});
    return std::jthread([&, thread, own = evaluator](const std::stop_token& stop) mutable {
      root.nodes().counter().Start({}, stop);
      root.Begin(own, state, history, candidates_, 1);
      const int step = 1 + static_cast<int>(thread % 2);
      for (int depth = step; depth <= kMaxDepth && root.Deepen(searches_, depth);) depth += step;
    });
  }

  void Report(const State& state, Decision& decision) {
    Root& root = roots_.front();
    decision.Clear();
    decision.searched = true;
    decision.depth = finished_depth_;
    for (size_t i = 0; i < threads_; ++i) decision.nodes += roots_[i].nodes().counter().nodes();
    decision.action = root.leaders().front().index;
    decision.reports.resize(legal_actions_);
    for (const Candidate& leader : root.leaders()) {
      const bool scored = leader.score != -minimax::kInfinity;
      if (!scored && leader.index != decision.action) break;
      const minimax::Score score = scored ? leader.score : root.nodes().Evaluate(state);
      const float value = minimax::ValueOf(score);
      decision.reports[leader.index] = {
          0, 0, true,
          ValueFor(game_.ToAct(state), PliesToEnd(score) > 0 ? std::round(value) : value)};
    }
    decision.reports[decision.action].policy = 1;
    decision.white_value = decision.reports[decision.action].white_value;
  }

  // The search itself needed only bounds on most outcomes. What it left in the table makes exact
  // values cheap.
  void ValueOutcomes(const State& state, const std::stop_token& stop, Decision& decision) {
    Root& root = roots_.front();
    const Action action = root.leaders().front().action;
    OutcomeList outcomes;
    game_.Outcomes(state, action, outcomes);
    if (outcomes.size() == 1) return;
    root.nodes().counter().Start({}, stop);
    float mean = 0;
    for (const Branch& branch : outcomes) {
      State next = state;
      game_.Apply(next, action, branch.outcome);
      const minimax::Score score = root.nodes().NextScore(
          state, next, std::max(finished_depth_ - 1, 0), minimax::Window::All());
      decision.outcome_white_values.push_back(
          ValueFor(game_.ToAct(state), minimax::ValueOf(score)));
      mean += branch.probability * decision.outcome_white_values.back();
    }
    decision.nodes += root.nodes().counter().nodes();
    if (root.nodes().counter().spent()) return decision.outcome_white_values.clear();
    decision.white_value = decision.reports[decision.action].white_value = mean;
  }

  int PliesToEnd(minimax::Score score) {
    const bool counted = roots_.front().nodes().IsSelective() && minimax::IsDecisive(score);
    return counted ? std::max(0, minimax::kWin - std::abs(score)) : 0;
  }

  std::vector<Line> Lines(const State& state, const Decision& decision) {
    std::vector<Line> lines;
    for (const Candidate& leader : roots_.front().leaders()) {
      const ActionReport& report = decision.reports[leader.index];
      if (!report.has_value) break;
      const int plies = PliesToEnd(leader.score);
      lines.push_back({report.white_value, plies,
                       Continuation(state, leader.index, std::max({1, decision.depth, plies}))});
    }
    return lines;
  }

  // Follows the table's best actions and the likeliest outcome of each.
  std::vector<Step> Continuation(State state, size_t first, int most) const {
    std::vector<Step> steps;
    ActionList<G> actions;
    OutcomeList outcomes;
    game_.LegalActions(state, actions);
    for (size_t index = first; index < actions.size();) {
      game_.Outcomes(state, actions[index], outcomes);
      steps.push_back({index, std::ranges::max_element(outcomes, {}, &Branch::weight)->outcome});
      game_.Apply(state, actions[index], steps.back().outcome);
      const auto known = table_.Find(game_.Hash(state));
      if (std::ssize(steps) == most || !known || game_.Judge(state).IsOver()) break;
      game_.LegalActions(state, actions);
      index = std::ranges::find(actions, known->best, minimax::TagOf<Action>) - actions.begin();
    }
    return steps;
  }

  const G& game_;
  const MinimaxOptions options_;
  const Budget budget_;

  minimax::TranspositionTable table_;
  // One for each thread.
  std::deque<Root> roots_;
  std::vector<Candidate> candidates_;
  size_t legal_actions_ = 0;
  int finished_depth_ = 0;
  uint64_t searches_ = 0;
  // How many take part in this search.
  size_t threads_ = 1;
};

}  // namespace alea
