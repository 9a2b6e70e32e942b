#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "alea/core/eval/evaluators.h"
#include "alea/core/game/history.h"
#include "alea/core/search/minimax/action_order.h"
#include "alea/core/search/minimax/node_counter.h"
#include "alea/core/search/minimax/roll.h"
#include "alea/core/search/minimax/selectivity.h"
#include "alea/core/search/minimax/transposition_table.h"
#include "alea/core/search/search_config.h"

namespace alea::minimax {

// One thread's principal variation search below the root.
//
// Every score and window belongs to the player who acts in the state at hand, and is turned around
// only where that player changes. Results are fail-soft, and mean nothing once the counter is
// spent.
//
// The search is exact, which is to say that it gives the value of the whole tree to its depth,
// unless it is selective: that takes a `Tactical` game, and neither `plain` nor `prune = false`.
template <Game G, Evaluator<G> E>
class NodeSearch {
 public:
  using State = G::State;
  using Action = G::Action;

  // A state whose actions are being searched.
  struct Node {
    const State& state;
    int depth;
    // Of the one state that all of its shared outcomes lead to.
    Bounds shared = Bounds::Unknown();
  };

  NodeSearch(const G& game, const MinimaxOptions& options, TranspositionTable& table)
      : game_(game), options_(options), table_(table) {}

  bool IsSelective() const { return Tactical<G> && options_.prune && !options_.plain; }
  NodeCounter& counter() { return counter_; }

  void NewGame() { refutations_ = {}; }

  void BeginSearch(E& evaluator, const State& root, const History& history) {
    evaluator_ = &evaluator;
    history_ = history;
    root_history_ = history.size();
    history_.push_back(game_.Hash(root));
  }

  // `search` numbers the searches that have used the table.
  void BeginDepth(uint64_t search, int depth) {
    iteration_ = Mix(search * kMaxPly + depth);
    root_depth_ = depth;
  }

  // An evaluation is never a proof, though a rollout gives 1 or -1.
  Score Evaluate(const State& state) {
    const Score score = ScoreOf(ValueFor(game_.ToAct(state), evaluator_->WhiteValue(state)));
    return std::clamp(score, -kDecisive, kDecisive);
  }

  // For an action that is expected to be no better than alpha, after `tried` others. A null
  // window, and less depth for a late quiet action, suffice to show that.
  Score ScoutAction(Node& node, Action action, bool quiet, int tried, Window window) {
    if (!options_.prune) return ActionScore(node, action, 0, window);
    const Window scout = Window::Above(window.alpha);
    if (const int reduction = quiet ? Reduction(node, action, tried, window) : 0; reduction > 0) {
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

  Score ActionScore(Node& node, Action action, int reduction, Window window) {
    OutcomeList outcomes;
    game_.Outcomes(node.state, action, outcomes);
    const int depth = node.depth - 1 - reduction;
    const auto search = [&](size_t outcome, Window needed) {
      State next = node.state;
      game_.Apply(next, action, outcomes[outcome].outcome);
      // A miss is much like a pass, and so needs less depth.
      const bool shorter = IsSelective() && outcomes[outcome].shared && depth > 0;
      return NextScore(node.state, next, shorter ? depth - 1 : depth, needed);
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

 private:
  using Picker = ActionPicker<G>;
  using Entry = TranspositionTable::Entry;

  static constexpr int kDefaultQuiescenceDepth = 4;
  // After this many reversible plies a draw by the clock is too near to trust a stored score.
  static constexpr int kLongHistory = 80;

  int Ply() const { return static_cast<int>(history_.size() - root_history_); }

  // The score of `next`, for the player who acts in `state`.
  Score NextScore(const State& state, const State& next, int depth, Window window) {
    if (IsSelective()) window = OnePlyLater(window);
    const bool turns = game_.ToAct(next) != game_.ToAct(state);
    const Score later = StateScore(next, depth, turns ? -window : window);
    const Score score = turns ? -later : later;
    return IsSelective() ? OnePlyEarlier(score) : score;
  }

  Score StateScore(const State& state, int depth, Window window) {
    if (!counter_.Count()) return 0;
    const uint64_t hash = game_.Hash(state);
    if (depth > 0) table_.Prefetch(hash);
    if (const Verdict verdict = Judge(state, hash); verdict.IsOver()) {
      return ScoreOf(ValueFor(game_.ToAct(state), WhiteValue(verdict.result)));
    }
    if ((depth <= 0 && options_.plain) || Ply() == kMaxPly) return Evaluate(state);
    if (options_.prune) {
      const Score most = IsSelective() ? OnePlyEarlier(kWin) : kWin;
      if (window.alpha >= most) return most;
      if (window.beta <= -most) return -most;
      window = {std::max(window.alpha, -most), std::min(window.beta, most)};
    }
    return depth > 0 ? Search(state, hash, depth, window) : Quiesce(state, hash, depth, window);
  }

  // A selective search takes a return to a state of its own line for a draw: whoever chose to
  // return can do so again.
  Verdict Judge(const State& state, uint64_t hash) const {
    if (!IsSelective()) return alea::Judge(game_, state, history_);
    const Verdict verdict = game_.Judge(state);
    if (verdict.IsOver()) return verdict;
    // Turns alternate, and it takes each player two actions to come back.
    const auto span = std::min<ptrdiff_t>(game_.ReversiblePlies(state), std::ssize(history_));
    for (ptrdiff_t back = 4, seen = 0; back <= span; back += 2) {
      if (history_.end()[-back] == hash && (back < Ply() || ++seen == 2)) return kDrawByRepetition;
    }
    return verdict;
  }

  bool InCheck(const State& state) const {
    if constexpr (Tactical<G>) return IsSelective() && game_.InCheck(state);
    return false;
  }

  // All that an exact score depends on besides the state's hash and the depth: the counters, and
  // the states that could be repeated.
  int32_t Circumstances(const State& state) const {
    const int reversible = game_.ReversiblePlies(state);
    uint64_t sum = iteration_ + reversible;
    const auto span = std::min<ptrdiff_t>(reversible, std::ssize(history_));
    for (auto hash = history_.end() - span; hash != history_.end(); ++hash) sum += Mix(*hash);
    return static_cast<int32_t>(Mix(sum)) >> (32 - TranspositionTable::kNoteBits);
  }

  Score Search(const State& state, uint64_t hash, int depth, Window window) {
    const bool in_check = InCheck(state);
    if (in_check && Ply() < 2 * root_depth_) ++depth;
    // Below a roll, a wide window is no sign of the principal variation.
    const bool may_prune = IsSelective() && !in_check && (window.IsNull() || rolls_ > 0) &&
                           window.alpha <= kDecisive && window.beta >= -kDecisive;
    // This takes about as long as the table's entry needs to come from memory.
    const Score evaluation = may_prune ? Evaluate(state) : 0;
    if (may_prune && StandsClear(evaluation, depth, window.beta)) {
      return (evaluation + window.beta) / 2;
    }

    const std::optional<Entry> known = options_.prune ? table_.Find(hash) : std::nullopt;
    Entry entry{.best = known ? known->best : kNoTag};
    if (IsSelective()) {
      if (known && known->depth >= depth && window.IsNull() && known->Settles(window) &&
          game_.ReversiblePlies(state) < kLongHistory) {
        return known->score;
      }
      // Without a best action to try first, depth is dear; the next visit will have one.
      if (entry.best == kNoTag && depth >= 4) --depth;
    } else {
      entry.note = Circumstances(state);
      if (known && known->depth == depth && known->note == entry.note && known->Settles(window)) {
        return known->score;
      }
    }

    history_.push_back(hash);
    Node node = {state, depth};
    entry.score = may_prune && evaluation >= window.beta ? PassScore(node, window) : -kInfinity;
    const bool clear = entry.score >= window.beta;
    if (!clear) entry.score = SearchActions(node, window, may_prune, evaluation, entry.best);
    history_.pop_back();

    if (options_.prune && !clear && !counter_.spent()) {
      entry.depth = static_cast<uint8_t>(depth);
      entry.is_lower_bound = entry.score > window.alpha;
      entry.is_upper_bound = entry.score < window.beta;
      table_.Store(hash, entry);
    }
    return entry.score;
  }

  // At least beta if the mover stays above it even after passing.
  Score PassScore(const Node& node, Window window) {
    if constexpr (Tactical<G>) {
      if (node.depth < 2 || passed_at_ == Ply() - 1) return -kInfinity;
      State next = node.state;
      if (!game_.TryPass(next)) return -kInfinity;
      const int earlier = std::exchange(passed_at_, Ply());
      const int depth = std::max(0, node.depth - 1 - PassReduction(node.depth));
      const Score score = NextScore(node.state, next, depth, Window::Above(window.beta - 1));
      passed_at_ = earlier;
      return score > kDecisive ? window.beta : score;
    }
    return -kInfinity;
  }

  // Tries `best_tag` first, and sets it if an action beats alpha. Only pruning needs `evaluation`.
  Score SearchActions(Node& node, Window window, bool may_prune, Score evaluation,
                      ActionTag& best_tag) {
    Picker picker(game_, node.state, &refutations_, Ply(), best_tag);
    FixedList<ActionTag, 32> failed;
    Score best = -kInfinity;
    bool prunes = false;
    for (int tried = 0; const auto* pick = picker.Next();) {
      if (prunes && LosesTooMuch(node, *pick)) continue;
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
        refutations_.Record(game_.ToAct(node.state), Ply(), node.depth, best_tag, failed);
        break;
      }
      if (pick->quiet && failed.size() < 32) failed.push_back(TagOf(pick->action));
      if constexpr (Tactical<G>) {
        prunes = may_prune && best > -kDecisive && node.depth <= kMostPruningDepth;
        if (!prunes) continue;
        const Score hope = evaluation + QuietGain(node.depth);
        if (hope <= window.alpha) best = std::max(best, hope);
        if (hope <= window.alpha || tried >= ActionsWorthTrying(node.depth)) picker.DropQuiet();
      }
    }
    return best;
  }

  bool LosesTooMuch(const Node& node, const Picker::Pick& pick) const {
    if constexpr (Tactical<G>) {
      const int loss = BearableLoss(node.depth);
      const bool loses = pick.quiet ? game_.LosesMoreThan(node.state, pick.action, loss)
                                    : pick.exchange_gain < -loss;
      return loses && (node.depth == 1 || !game_.Checks(node.state)(pick.action));
    }
    return false;
  }

  int Reduction(const Node& node, Action action, int tried, Window window) const {
    if constexpr (Tactical<G>) {
      if (!IsSelective() || node.depth < 3 || tried < 2 || InCheck(node.state)) return 0;
      const int merit = refutations_.Merit(game_.ToAct(node.state), Ply(), TagOf(action));
      const int reduction =
          LateReduction(node.depth, tried) - (window.IsNull() ? 0 : 1) -
          (game_.Checks(node.state)(action) ? 1 : 0) -
          std::min(merit, Refutations::kMostMerit) / (Refutations::kMostMerit * 2 / 3);
      return std::clamp(reduction, 0, node.depth - 2);
    }
    return 0;
  }

  int QuiescenceDepth() const {
    if constexpr (Tactical<G>) {
      if (IsSelective()) return game_.QuiescenceDepth();
    }
    return kDefaultQuiescenceDepth;
  }

  // Beyond the depth the mover may take the evaluation or try an urgent action. In check, it must
  // find an answer instead.
  Score Quiesce(const State& state, uint64_t hash, int depth, Window window) {
    if (-depth >= QuiescenceDepth()) return Evaluate(state);
    const bool in_check = InCheck(state);
    const Score evaluation = in_check ? -kInfinity : Evaluate(state);
    if (evaluation >= window.beta) return evaluation;

    Score best = evaluation;
    Picker picker(game_, state, in_check ? &refutations_ : nullptr, Ply(), kNoTag);
    Node node = {state, depth};
    // A miss changes nothing on the board, and following it would let both sides try for ever.
    if (IsSelective() && !in_check) node.shared = {evaluation, evaluation};
    history_.push_back(hash);
    for (int tried = 0; const auto* pick = picker.Next();) {
      if (options_.prune) window.alpha = std::max(window.alpha, best);
      if (IsSelective() && best > -kDecisive) {
        if (pick->exchange_gain < 0 || (pick->quiet && tried >= 2)) continue;
        const Score hope = evaluation + UrgentGain(pick->exchange_gain);
        if (!in_check && hope <= window.alpha) {
          best = std::max(best, hope);
          continue;
        }
      }
      ++tried;
      best = std::max(best, ActionScore(node, pick->action, 0, window));
      if (best >= window.beta || counter_.spent()) break;
    }
    history_.pop_back();
    return best;
  }

  const G& game_;
  const MinimaxOptions options_;
  TranspositionTable& table_;

  E* evaluator_ = nullptr;
  NodeCounter counter_;
  Refutations refutations_;
  // The game's earlier states, then the line from the root.
  History history_;
  size_t root_history_ = 0;
  uint64_t iteration_ = 0;
  int root_depth_ = 0;
  // How many rolls lie on the line.
  int rolls_ = 0;
  // The ply of the line's latest pass.
  int passed_at_ = -1;
};

}  // namespace alea::minimax
