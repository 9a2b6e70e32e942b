#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "alea/core/search/minimax/action_order.h"
#include "alea/core/search/minimax/correction_history.h"
#include "alea/core/search/minimax/node.h"
#include "alea/core/search/minimax/tactical.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/portable_math.h"

namespace alea::minimax {

// Where `Search`, a `NodeSearch`, looks further or less far than its depth. None of it applies
// unless the game is `Tactical` and the options ask for neither `plain` nor `prune = false`.
//
// It can overlook a win, but never makes one up: a player who is being mated has nothing pruned.
template <Game G, typename Search>
class Selectivity {
 public:
  using State = G::State;
  using Action = G::Action;
  using Picker = ActionPicker<G>;
  using Entry = TranspositionTable::Entry;

  Selectivity(const G& game, const MinimaxOptions& options, Search& search)
      : game_(game),
        options_(options),
        search_(search),
        on_(options.prune && !options.plain),
        prunes_(on_) {}

  bool IsOn() const { return Tactical<G> && on_; }
  // Without pruning it only extends, and so finds every mate within the depth.
  void AllowPruning(bool allowed) { prunes_ = on_ && allowed; }
  void NewGame() { corrections_ = {}; }
  void BeginDepth(int depth) { root_depth_ = depth; }

  bool InCheck(const State& state) const {
    if constexpr (Tactical<G>) return IsOn() && game_.InCheck(state);
    return false;
  }

  int CheckExtension(const Node<G>& node) const {
    return InCheck(node.state) && node.ply < 2 * root_depth_ ? 1 : 0;
  }

  // Fills in what a node is worth before its search. The table's note is the evaluation.
  void Assess(Node<G>& node, uint64_t hash, const std::optional<Entry>& known) {
    if constexpr (Tactical<G>) {
      evaluations_[node.ply] = kNoEvaluation;
      if (InCheck(node.state)) return;
      node.evaluated = !known || known->note == kNoEvaluation;
      node.evaluation = node.evaluated ? search_.Evaluate(node.state, node.depth > 0 ? node.ply : 0)
                                       : known->note;
      if (!known) search_.table().Store(hash, {.note = node.evaluation, .best = kNoTag});
      node.estimate = evaluations_[node.ply] = Corrected(node);
      node.improving = node.ply > 2 && node.estimate > evaluations_[node.ply - 2];
      if (known && !IsDecisive(known->score) &&
          (known->score > node.estimate ? known->is_lower_bound : known->is_upper_bound)) {
        node.estimate = known->score;
      }
    }
  }

  // The estimate of an assessed node, without what its own search has found.
  Score StaticEstimate(const Node<G>& node) const { return evaluations_[node.ply]; }

  // Takes in how far the node's evaluation was from the result of its search.
  void Learn(const Node<G>& node, const Entry& found) {
    if constexpr (Tactical<G>) {
      if (node.evaluation == kNoEvaluation || node.best_is_urgent || IsDecisive(found.score))
        return;
      const Score error = found.score - node.evaluation;
      if (!(found.score > evaluations_[node.ply] ? found.is_lower_bound : found.is_upper_bound))
        return;
      corrections_.Record(game_, node.state, node.depth, error);
    }
  }

  // Reverse futility pruning: true if the estimate stands so far above beta that no search of this
  // depth is likely to bring it down.
  bool IsReverseFutile(Node<G>& node, Window window, bool below_roll) const {
    // Below a roll, a wide window is no sign of the principal variation.
    node.may_prune = Prunes() && node.evaluation != kNoEvaluation &&
                     (window.IsNull() || below_roll) && window.alpha <= kDecisive &&
                     window.beta >= -kDecisive;
    if (!node.may_prune || node.depth > 6 || node.estimate < window.beta) return false;
    const float plies = static_cast<float>(node.depth) - (node.improving ? 0.6f : 0);
    return node.estimate - ScoreOf(plies * options_.reverse_futility) >= window.beta;
  }

  // Whether an entry that settles the window may stand for a search. Its hash leaves out the
  // counters, so it may not where a draw by rule could come first.
  bool Trusts(const Entry& known, const Node<G>& node, Window window) const {
    if constexpr (Tactical<G>) {
      return known.depth >= node.depth && window.IsNull() &&
             game_.ReversiblePlies(node.state) < kLongHistory &&
             (!IsDecisive(known.score) ||
              kWin - std::abs(known.score) <= game_.PliesToDrawByRule(node.state));
    }
    return false;
  }

  // Whether to keep what a much deeper search found, in place of a mere bound.
  bool Outranks(const std::optional<Entry>& known, const Entry& found) const {
    return IsOn() && known && known->depth > found.depth + 2 &&
           !(found.is_lower_bound && found.is_upper_bound);
  }

  // Without a best action to try first, depth is dear; the next visit will have one.
  int InternalIterativeReduction(const Node<G>& node, ActionTag best) const {
    return Prunes() && best == kNoTag && node.depth >= 4 ? 1 : 0;
  }

  // A miss is much like a null move, and so needs less depth.
  int MissReduction(const Branch& branch, int depth) const {
    return Prunes() && branch.shared && depth > 0 ? 1 : 0;
  }

  // Null-move pruning: at least beta if the mover stays above it even after passing.
  Score NullMoveScore(const Node<G>& node, Window window) {
    if constexpr (Tactical<G>) {
      if (!node.may_prune || node.estimate < window.beta || node.depth < 2) return -kInfinity;
      const int ply = search_.path().Ply();
      if (null_move_ply_ == ply - 1) return -kInfinity;
      State next = node.state;
      if (!game_.TryPass(next)) return -kInfinity;
      const int earlier = std::exchange(null_move_ply_, ply);
      const auto saved = static_cast<int>(options_.null_move + static_cast<float>(node.depth) / 4);
      const int depth = std::max(0, node.depth - std::max(saved, 1));
      const Score score =
          search_.NextScore(node.state, next, depth, Window::Above(window.beta - 1));
      null_move_ply_ = earlier;
      return score > kDecisive ? window.beta : score;
    }
    return -kInfinity;
  }

  // ProbCut: at least beta if a shallow search of some attack comes out far above it.
  Score ProbCutScore(Node<G>& node, Window window, const std::optional<Entry>& known) {
    if (!node.may_prune || node.depth <= kProbCutPlies) return -kInfinity;
    const Score margin = ScoreOf(options_.probcut);
    const Score high = window.beta + margin;
    if (high >= kDecisive ||
        (known && known->depth >= node.depth - kProbCutPlies && known->score < high)) {
      return -kInfinity;
    }
    const Window above = Window::Above(high - 1);
    Picker picker(game_, node.state, nullptr, node.ply, kNoTag);
    while (const auto* pick = picker.Next()) {
      const float gain = static_cast<float>(pick->exchange_gain) * kValuePerGain;
      if (gain < 0 || node.estimate + ScoreOf(gain) < high) continue;
      // Quiescence alone refutes most of them.
      Score score = search_.ActionScore(node, pick->action, node.depth - 1, above);
      if (score >= high && node.depth > kProbCutPlies + 1) {
        score = search_.ActionScore(node, pick->action, kProbCutPlies, above);
      }
      if (score >= high) return IsDecisive(score) ? window.beta : score - margin;
    }
    return -kInfinity;
  }

  // Futility pruning and late-move pruning, after `tried` actions have given `best`: drops the
  // quiet actions that are left. True if `Skips` applies to the next ones.
  bool PruneLateActions(const Node<G>& node, Window window, int tried, Score& best,
                        Picker& picker) const {
    if constexpr (Tactical<G>) {
      if (best <= -kDecisive || node.depth > 7 || SeeksQuickMate(window)) return false;
      if (!node.may_prune) return Prunes() && node.evaluation != kNoEvaluation;
      const auto depth = static_cast<float>(node.depth);
      const Score hope = node.estimate + ScoreOf((depth + 0.25f) * options_.futility);
      if (hope <= window.alpha) best = std::max(best, hope);
      const float enough = (3 + options_.late_moves * depth * depth) * (node.improving ? 1.5f : 1);
      if (hope <= window.alpha || static_cast<float>(tried) >= enough) picker.DropQuiet();
      return true;
    }
    return false;
  }

  // Prunes a quiet action that the policy does not believe in, with all that would follow it, and
  // any action that loses too much by the static exchange evaluation.
  bool Skips(const Node<G>& node, const Picker::Pick& pick, Picker& picker) const {
    if constexpr (Tactical<G>) {
      const auto depth = static_cast<float>(node.depth);
      // The principal variation is allowed as much as a line that is one ply deeper.
      const float plies = depth + (node.may_prune ? 0 : 1);
      if (pick.surprise > options_.surprise_limit + options_.surprise_growth * plies) {
        picker.DropQuiet();
        if (!game_.Checks(node.state)(pick.action)) return true;
      }
      if (!node.may_prune) return false;
      const auto loss = static_cast<int>(options_.exchange * depth);
      const bool loses = pick.quiet ? game_.LosesMoreThan(node.state, pick.action, loss)
                                    : pick.exchange_gain < -loss;
      return loses && (node.depth == 1 || !game_.Checks(node.state)(pick.action));
    }
    return false;
  }

  // For a quiet action after `tried` others. It grows with the logarithms of that and the depth,
  // and with the action's surprise.
  int LateMoveReduction(const Node<G>& node, const Picker::Pick& pick, int tried,
                        Window window) const {
    if constexpr (Tactical<G>) {
      if (!Prunes() || !pick.quiet || node.depth <= 1 || InCheck(node.state)) return 0;
      if ((tried < 2 && !pick.surprise) || SeeksQuickMate(window)) return 0;
      // As if there were twenty actions, all alike.
      constexpr float kUsualSurprise = 3;
      const float promise = search_.quiet_history().Promise(game_.ToAct(node.state), node.ply + 1,
                                                            TagOf(pick.action));
      const float doubt = pick.surprise
                              ? options_.surprise_reduction * (*pick.surprise - kUsualSurprise)
                              : -std::min(promise, 1.0f);
      const float plies = options_.reduction + doubt +
                          options_.late_reduction * Log(static_cast<float>(node.depth)) *
                              Log(static_cast<float>(tried + 1));
      const int reduction = static_cast<int>(plies) - (window.IsNull() ? 0 : 1) -
                            (game_.Checks(node.state)(pick.action) ? 1 : 0);
      return std::clamp(reduction, 0, node.depth - 1);
    }
    return 0;
  }

 private:
  // After this many reversible plies a draw by the clock is too near to trust a stored score.
  static constexpr int kLongHistory = 80;
  static constexpr int kProbCutPlies = 3;
  // What a hundredth of a pawn is usually worth.
  static constexpr float kValuePerGain = 0.0025f;

  bool Prunes() const { return Tactical<G> && prunes_; }

  // Then a mate is known, and the lines that could beat it are short enough to search in full.
  static bool SeeksQuickMate(Window window) {
    constexpr Score kQuickMate = kWin - 7;
    return window.alpha >= kQuickMate || window.beta <= -kQuickMate;
  }

  // The correction fades towards a certain result, as values do.
  Score Corrected(const Node<G>& node) const {
    const float value = ValueOf(node.evaluation);
    const float error = corrections_.Of(game_, node.state);
    const float corrected = value + options_.correction * error * (1 - value * value);
    return std::clamp(ScoreOf(corrected), -kDecisive, kDecisive);
  }

  const G& game_;
  const MinimaxOptions options_;
  Search& search_;
  const bool on_;
  bool prunes_;
  int root_depth_ = 0;
  // The ply of the line's latest null move.
  int null_move_ply_ = -1;
  // By ply, along the line.
  std::array<Score, kMaxPly> evaluations_{};
  CorrectionHistory<G> corrections_;
};

}  // namespace alea::minimax
