#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "alea/core/eval/evaluators.h"
#include "alea/core/search/minimax/node_counter.h"
#include "alea/core/search/minimax/quiescence.h"
#include "alea/core/search/minimax/roll.h"
#include "alea/core/search/minimax/search_path.h"
#include "alea/core/search/minimax/selectivity.h"

namespace alea::minimax {

// One thread's principal variation search below the root. By itself it is exact: it gives the value
// of the whole tree to its depth. Whatever gives that up for speed is in `Selectivity`.
//
// Every score and window belongs to the player who acts in the state at hand, and is turned around
// only where that player changes. Results are fail-soft, and mean nothing once the counter is
// spent.
template <Game G, Evaluator<G> E>
class NodeSearch {
 public:
  using State = G::State;
  using Action = G::Action;

  NodeSearch(const G& game, const MinimaxOptions& options, TranspositionTable& table)
      : game_(game),
        options_(options),
        table_(table),
        path_(game),
        selectivity_(game, options, *this),
        quiescence_(game, options, *this) {}

  bool IsSelective() const { return selectivity_.IsOn(); }
  Selectivity<G, NodeSearch>& selectivity() { return selectivity_; }
  NodeCounter& counter() { return counter_; }
  SearchPath<G>& path() { return path_; }
  const QuietHistory& quiet_history() const { return quiet_history_; }

  TranspositionTable& table() { return table_; }

  void NewGame() {
    quiet_history_ = {};
    selectivity_.NewGame();
  }

  void BeginSearch(E& evaluator, const State& root, const History& history) {
    evaluator_ = &evaluator;
    path_.Begin(root, history);
    quiescence_.BeginSearch();
  }

  // `search` numbers the searches that have used the table.
  void BeginDepth(uint64_t search, int depth) {
    iteration_ = Mix(search * kMaxPly + depth);
    selectivity_.BeginDepth(depth);
  }

  // An evaluation is never a proof, though a rollout gives 1 or -1. The evaluator keeps its work
  // for `Surprises`, until the next state of that `ply`.
  Score Evaluate(const State& state, int ply = 0) {
    float value = 0;
    if constexpr (PolicyEvaluator<E, G>) {
      value = evaluator_->WhiteValue(state, ply);
    } else {
      value = evaluator_->WhiteValue(state);
    }
    return std::clamp(ScoreOf(ValueFor(game_.ToAct(state), value)), -kDecisive, kDecisive);
  }

  // How unlikely each action is to be the best, by the evaluator's policy and by its history. False
  // if a policy has no say here.
  bool Surprises(Node<G>& node, std::span<const Action> actions, float* surprises) {
    if constexpr (PolicyEvaluator<E, G> && Tactical<G>) {
      if (!IsSelective() || selectivity_.InCheck(node.state)) return false;
      if (!std::exchange(node.evaluated, true)) Evaluate(node.state, node.ply);
      evaluator_->Logits(node.state, node.ply, actions, surprises);
      const float total = LogSumExp({surprises, actions.size()});
      const Player mover = game_.ToAct(node.state);
      for (size_t i = 0; i < actions.size(); ++i) {
        const float promise = quiet_history_.Promise(mover, node.ply + 1, TagOf(actions[i]));
        surprises[i] = total - surprises[i] - options_.history * promise;
      }
      return true;
    }
    return false;
  }

  // For an action that is expected to be no better than alpha, after `tried` others. A null window
  // suffices to show that.
  Score ScoutAction(Node<G>& node, const ActionPicker<G>::Pick& pick, int tried, Window window) {
    const Action action = pick.action;
    if (!options_.prune) return ActionScore(node, action, 0, window);
    const Window scout = Window::Above(window.alpha);
    const int reduction = selectivity_.LateMoveReduction(node, pick, tried, window);
    if (reduction > 0) {
      const Score score = ActionScore(node, action, reduction, scout);
      if (score <= window.alpha) return score;
    }
    // The leaves of the textbook search cost the same with any window.
    if (!window.IsNull() && !(options_.plain && node.depth <= 2)) {
      const Score score = ActionScore(node, action, 0, scout);
      if (score <= window.alpha || score >= window.beta) return score;
    }
    return ActionScore(node, action, 0, window);
  }

  // The mean over the action's outcomes.
  Score ActionScore(Node<G>& node, Action action, int reduction, Window window) {
    OutcomeList outcomes;
    game_.Outcomes(node.state, action, outcomes);
    int depth = node.depth - 1 - reduction;
    const auto search = [&](size_t outcome, Window needed) {
      State next = node.state;
      game_.Apply(next, action, outcomes[outcome].outcome);
      return NextScore(node.state, next,
                       depth - selectivity_.MissReduction(outcomes[outcome], depth), needed);
    };
    if (outcomes.size() == 1) return search(0, window);
    if (outcomes.size() > kNarrowOutcomes) [[unlikely]] {
      // The root has nothing else to look at.
      const bool may_stop = node.ply > 0;
      depth -= may_stop && IsSelective() ? kWideRollPlies : 0;
      if (may_stop && (depth < 0 || wide_rolls_ >= options_.rolls)) return Evaluate(node.state);
      return WideRollScore(outcomes, window, search);
    }
    Bounds reduced = Bounds::Unknown();
    Roll<kNarrowOutcomes> roll(outcomes, reduction == 0 ? node.shared : reduced);
    if (!options_.prune) return roll.Exhaust(search);
    ++rolls_;
    if (window.IsNull() && depth >= (options_.plain ? 1 : 0)) roll.Probe(window, search);
    const Score score = roll.Prune(window, search);
    --rolls_;
    return score;
  }

  // The score of `next`, for the player who acts in `state`. A selective search counts the plies
  // to a win.
  Score NextScore(const State& state, const State& next, int depth, Window window) {
    if (IsSelective()) window = OnePlyLater(window);
    const bool turns = game_.ToAct(next) != game_.ToAct(state);
    const Score later = StateScore(next, depth, turns ? -window : window);
    const Score score = turns ? -later : later;
    return IsSelective() ? OnePlyEarlier(score) : score;
  }

 private:
  using Entry = TranspositionTable::Entry;

  // A wide roll multiplies the work as this many more plies would. Until there is depth for it, a
  // selective search lets the evaluator judge the state before the roll.
  static constexpr int kWideRollPlies = 2;

  [[gnu::noinline]] Score WideRollScore(const OutcomeList& outcomes, Window window, auto search) {
    Bounds shared = Bounds::Unknown();
    Roll<kMaxOutcomes> roll(outcomes, shared);
    ++rolls_;
    ++wide_rolls_;
    const Score score = options_.prune ? roll.Prune(window, search) : roll.Exhaust(search);
    --wide_rolls_;
    --rolls_;
    return score;
  }

  Score StateScore(const State& state, int depth, Window window) {
    assert(window.alpha < window.beta);
    if (!counter_.Count()) return 0;
    const uint64_t hash = game_.Hash(state);
    if (depth > 0 || IsSelective()) table_.Prefetch(hash);
    const Verdict verdict = IsSelective() ? path_.JudgeTwofold(state, hash) : path_.Judge(state);
    if (verdict.IsOver()) return ScoreOf(ValueFor(game_.ToAct(state), WhiteValue(verdict.result)));
    if ((depth <= 0 && options_.plain) || path_.Ply() == kMaxPly || IsHorizon(game_, state)) {
      return Evaluate(state);
    }
    if (options_.prune) {
      // Mate-distance pruning.
      const Score most = IsSelective() ? OnePlyEarlier(kWin) : kWin;
      if (window.alpha >= most) return most;
      if (window.beta <= -most) return -most;
      window = {std::max(window.alpha, -most), std::min(window.beta, most)};
    }
    return depth > 0 ? Search(state, hash, depth, window)
                     : quiescence_.StateScore(state, hash, depth, window);
  }

  Score Search(const State& state, uint64_t hash, int depth, Window window) {
    Node<G> node = {.state = state, .depth = depth, .ply = path_.Ply()};
    node.depth += selectivity_.CheckExtension(node);

    const std::optional<Entry> known = options_.prune ? table_.Find(hash) : std::nullopt;
    Entry entry{.note = IsSelective() ? 0 : path_.Circumstances(state, iteration_),
                .best = known ? known->best : kNoTag};
    if (known && known->Settles(window) &&
        (IsSelective() ? selectivity_.Trusts(*known, node, window)
                       : known->depth == node.depth && known->note == entry.note)) {
      return known->score;
    }
    if (IsSelective()) {
      selectivity_.Assess(node, hash, known);
      entry.note = node.evaluation;
      if (selectivity_.IsReverseFutile(node, window, rolls_ > 0)) {
        return (node.estimate + window.beta) / 2;
      }
    }
    node.depth -= selectivity_.InternalIterativeReduction(node, entry.best);

    path_.Push(hash);
    entry.score = selectivity_.NullMoveScore(node, window);
    if (entry.score < window.beta) entry.score = selectivity_.ProbCutScore(node, window, known);
    const bool pruned = entry.score >= window.beta;
    if (!pruned) entry.score = SearchActions(node, window, entry.best);
    path_.Pop();

    if (options_.prune && !pruned && !counter_.spent()) {
      entry.depth = static_cast<uint8_t>(node.depth);
      entry.is_lower_bound = entry.score > window.alpha;
      entry.is_upper_bound = entry.score < window.beta;
      if (!selectivity_.Outranks(known, entry)) table_.Store(hash, entry);
      selectivity_.Learn(node, entry);
    }
    return entry.score;
  }

  // Tries `best_tag` first, and sets it if an action beats alpha.
  Score SearchActions(Node<G>& node, Window window, ActionTag& best_tag) {
    ActionPicker<G> picker(game_, node.state, &quiet_history_, path_.Ply(), best_tag);
    FixedList<ActionTag, 32> failed;
    Score best = -kInfinity;
    bool prunes = false;
    const auto policy = [&](std::span<const Action> actions, float* surprises) {
      return Surprises(node, actions, surprises);
    };
    for (int tried = 0; const auto* pick = picker.Next(policy);) {
      if (prunes && selectivity_.Skips(node, *pick, picker)) continue;
      const Score score = tried == 0 ? ActionScore(node, pick->action, 0, window)
                                     : ScoutAction(node, *pick, tried, window);
      ++tried;
      if (counter_.spent()) break;
      best = std::max(best, score);
      if (!options_.prune) continue;
      if (score > window.alpha) {
        window.alpha = score;
        best_tag = TagOf(pick->action);
        node.best_is_urgent = !pick->quiet;
      }
      if (score >= window.beta) {
        if (!pick->quiet) break;
        quiet_history_.Record(game_.ToAct(node.state), path_.Ply(), node.depth, best_tag, failed);
        break;
      }
      if (pick->quiet && failed.size() < 32) failed.push_back(TagOf(pick->action));
      prunes = selectivity_.PruneLateActions(node, window, tried, best, picker);
    }
    return best;
  }

  const G& game_;
  const MinimaxOptions options_;
  TranspositionTable& table_;

  E* evaluator_ = nullptr;
  NodeCounter counter_;
  QuietHistory quiet_history_;
  SearchPath<G> path_;
  Selectivity<G, NodeSearch> selectivity_;
  Quiescence<G, NodeSearch> quiescence_;
  uint64_t iteration_ = 0;
  // How many rolls lie on the line.
  int rolls_ = 0;
  int wide_rolls_ = 0;
};

}  // namespace alea::minimax
