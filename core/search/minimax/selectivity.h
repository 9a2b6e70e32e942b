#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <optional>
#include <utility>

#include "alea/core/search/minimax/action_order.h"
#include "alea/core/search/minimax/node.h"
#include "alea/core/search/minimax/tactical.h"
#include "alea/core/search/search_config.h"

namespace alea::minimax {

// About what a pawn is worth in a level position.
inline constexpr Score kPawnScore = ScoreOf(0.16f);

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

  Selectivity(const G& game, const MinimaxOptions& options, Search& search)
      : game_(game), search_(search), on_(options.prune && !options.plain), prunes_(on_) {}

  bool IsOn() const { return Tactical<G> && on_; }
  // Without pruning it only extends, and so finds every mate within the depth.
  void AllowPruning(bool allowed) { prunes_ = on_ && allowed; }
  void BeginDepth(int depth) { root_depth_ = depth; }

  bool InCheck(const State& state) const {
    if constexpr (Tactical<G>) return IsOn() && game_.InCheck(state);
    return false;
  }

  // The check extension, then reverse futility pruning: true if the evaluation stands so far above
  // beta that no search of this depth is likely to bring it down.
  bool Enter(Node<G>& node, Window window, bool below_roll) {
    const bool in_check = InCheck(node.state);
    if (in_check && search_.path().Ply() < 2 * root_depth_) ++node.depth;
    // Below a roll, a wide window is no sign of the principal variation.
    node.may_prune = Prunes() && !in_check && (window.IsNull() || below_roll) &&
                     window.alpha <= kDecisive && window.beta >= -kDecisive;
    if (!node.may_prune) return false;
    // This takes about as long as the table's entry needs to come from memory.
    node.evaluation = search_.Evaluate(node.state);
    return node.depth <= 6 && node.evaluation - node.depth * (kPawnScore * 3 / 4) >= window.beta;
  }

  // Whether an entry that settles the window may stand for a search. Its hash leaves out the
  // counters, so it may not where a draw by rule could come first.
  bool Trusts(const TranspositionTable::Entry& known, const Node<G>& node, Window window) const {
    if constexpr (Tactical<G>) {
      return known.depth >= node.depth && window.IsNull() &&
             game_.ReversiblePlies(node.state) < kLongHistory &&
             (!IsDecisive(known.score) ||
              kWin - std::abs(known.score) <= game_.PliesToDrawByRule(node.state));
    }
    return false;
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
      if (!node.may_prune || node.evaluation < window.beta || node.depth < 2) return -kInfinity;
      const int ply = search_.path().Ply();
      if (null_move_ply_ == ply - 1) return -kInfinity;
      State next = node.state;
      if (!game_.TryPass(next)) return -kInfinity;
      const int earlier = std::exchange(null_move_ply_, ply);
      const int depth = std::max(0, node.depth - 4 - node.depth / 4);
      const Score score =
          search_.NextScore(node.state, next, depth, Window::Above(window.beta - 1));
      null_move_ply_ = earlier;
      return score > kDecisive ? window.beta : score;
    }
    return -kInfinity;
  }

  // Futility pruning and late-move pruning, after `tried` actions have given `best`: drops the
  // quiet actions that are left. True if `LosesExchange` applies to the next ones.
  bool PruneLateActions(const Node<G>& node, Window window, int tried, Score& best,
                        Picker& picker) const {
    if constexpr (Tactical<G>) {
      if (!node.may_prune || best <= -kDecisive || node.depth > 5) return false;
      const Score hope = node.evaluation + kPawnScore / 2 + node.depth * kPawnScore;
      if (hope <= window.alpha) best = std::max(best, hope);
      if (hope <= window.alpha || tried >= 4 + node.depth * node.depth) picker.DropQuiet();
      return true;
    }
    return false;
  }

  // Pruning by static exchange evaluation.
  bool LosesExchange(const Node<G>& node, const Picker::Pick& pick) const {
    if constexpr (Tactical<G>) {
      const int loss = 90 * node.depth;
      const bool loses = pick.quiet ? game_.LosesMoreThan(node.state, pick.action, loss)
                                    : pick.exchange_gain < -loss;
      return loses && (node.depth == 1 || !game_.Checks(node.state)(pick.action));
    }
    return false;
  }

  // For a quiet action after `tried` others. It grows with the logarithms of that and the depth.
  int LateMoveReduction(const Node<G>& node, Action action, int tried, Window window) const {
    if constexpr (Tactical<G>) {
      if (!Prunes() || node.depth < 3 || tried < 2 || InCheck(node.state)) return 0;
      const auto half_bits = [](unsigned x) { return static_cast<int>(std::bit_width(x * x)) - 1; };
      const int merit = search_.quiet_history().Merit(game_.ToAct(node.state), search_.path().Ply(),
                                                      TagOf(action));
      const int reduction =
          (12 + half_bits(node.depth) * half_bits(tried + 1)) / 20 - (window.IsNull() ? 0 : 1) -
          (game_.Checks(node.state)(action) ? 1 : 0) -
          std::min(merit, QuietHistory::kMostMerit) / (QuietHistory::kMostMerit * 2 / 3);
      return std::clamp(reduction, 0, node.depth - 2);
    }
    return 0;
  }

 private:
  // After this many reversible plies a draw by the clock is too near to trust a stored score.
  static constexpr int kLongHistory = 80;

  bool Prunes() const { return Tactical<G> && prunes_; }

  const G& game_;
  Search& search_;
  const bool on_;
  bool prunes_;
  int root_depth_ = 0;
  // The ply of the line's latest null move.
  int null_move_ply_ = -1;
};

}  // namespace alea::minimax
