#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <optional>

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

  void NewGame() { quiet_history_ = {}; }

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

  // An evaluation is never a proof, though a rollout gives 1 or -1.
  Score Evaluate(const State& state) {
    const Score score = ScoreOf(ValueFor(game_.ToAct(state), evaluator_->WhiteValue(state)));
    return std::clamp(score, -kDecisive, kDecisive);
  }

  // For an action that is expected to be no better than alpha, after `tried` others. A null window
  // suffices to show that.
  Score ScoutAction(Node<G>& node, Action action, bool quiet, int tried, Window window) {
    if (!options_.prune) return ActionScore(node, action, 0, window);
    const Window scout = Window::Above(window.alpha);
    const int reduction = quiet ? selectivity_.LateMoveReduction(node, action, tried, window) : 0;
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
    const int depth = node.depth - 1 - reduction;
    const auto search = [&](size_t outcome, Window needed) {
      State next = node.state;
      game_.Apply(next, action, outcomes[outcome].outcome);
      return NextScore(node.state, next,
                       depth - selectivity_.MissReduction(outcomes[outcome], depth), needed);
    };
    if (outcomes.size() == 1) return search(0, window);
    Bounds reduced = Bounds::Unknown();
    Roll roll(outcomes, reduction == 0 ? node.shared : reduced);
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

  Score StateScore(const State& state, int depth, Window window) {
    assert(window.alpha < window.beta);
    if (!counter_.Count()) return 0;
    const uint64_t hash = game_.Hash(state);
    if (depth > 0) table_.Prefetch(hash);
    const Verdict verdict = IsSelective() ? path_.JudgeTwofold(state, hash) : path_.Judge(state);
    if (verdict.IsOver()) return ScoreOf(ValueFor(game_.ToAct(state), WhiteValue(verdict.result)));
    if ((depth <= 0 && options_.plain) || path_.Ply() == kMaxPly) return Evaluate(state);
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
    Node<G> node = {state, depth};
    if (selectivity_.Enter(node, window, rolls_ > 0)) return (node.evaluation + window.beta) / 2;

    const std::optional<Entry> known = options_.prune ? table_.Find(hash) : std::nullopt;
    Entry entry{.note = IsSelective() ? 0 : path_.Circumstances(state, iteration_),
                .best = known ? known->best : kNoTag};
    if (known && known->Settles(window) &&
        (IsSelective() ? selectivity_.Trusts(*known, node, window)
                       : known->depth == node.depth && known->note == entry.note)) {
      return known->score;
    }
    node.depth -= selectivity_.InternalIterativeReduction(node, entry.best);

    path_.Push(hash);
    entry.score = selectivity_.NullMoveScore(node, window);
    const bool pruned = entry.score >= window.beta;
    if (!pruned) entry.score = SearchActions(node, window, entry.best);
    path_.Pop();

    if (options_.prune && !pruned && !counter_.spent()) {
      entry.depth = static_cast<uint8_t>(node.depth);
      entry.is_lower_bound = entry.score > window.alpha;
      entry.is_upper_bound = entry.score < window.beta;
      table_.Store(hash, entry);
    }
    return entry.score;
  }

  // Tries `best_tag` first, and sets it if an action beats alpha.
  Score SearchActions(Node<G>& node, Window window, ActionTag& best_tag) {
    ActionPicker<G> picker(game_, node.state, &quiet_history_, path_.Ply(), best_tag);
    FixedList<ActionTag, 32> failed;
    Score best = -kInfinity;
    bool prunes = false;
    for (int tried = 0; const auto* pick = picker.Next();) {
      if (prunes && selectivity_.LosesExchange(node, *pick)) continue;
      const Score score = tried == 0 ? ActionScore(node, pick->action, 0, window)
                                     : ScoutAction(node, pick->action, pick->quiet, tried, window);
      ++tried;
      if (counter_.spent()) break;
      best = std::max(best, score);
      if (!options_.prune) continue;
      if (score > window.alpha) {
        window.alpha = score;
        best_tag = TagOf(pick->action);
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
};

}  // namespace alea::minimax
