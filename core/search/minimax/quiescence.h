#pragma once

#include <algorithm>
#include <cstdint>

#include "alea/core/search/minimax/selectivity.h"

namespace alea::minimax {

// The search beyond the depth, for `Search`, a `NodeSearch`. The mover may stand pat on the
// evaluation or try an urgent action. In check, it must find an evasion instead.
template <Game G, typename Search>
class Quiescence {
 public:
  Quiescence(const G& game, const MinimaxOptions& options, Search& search)
      : game_(game), search_(search), prune_(options.prune), depth_(DepthFor(game, search)) {}

  void BeginSearch() { wide_nodes_ = kWideNodes; }

  // `depth` is 0 where the main search ends, and falls from there.
  Score StateScore(const G::State& state, uint64_t hash, int depth, Window window) {
    if (-depth >= depth_) return search_.Evaluate(state);
    const bool selective = search_.IsSelective();
    const bool in_check = search_.selectivity().InCheck(state);
    const Score stand_pat = in_check ? -kInfinity : search_.Evaluate(state);
    if (stand_pat >= window.beta) return stand_pat;
    if (depth == 0) last_wide_node_ = search_.counter().nodes() + wide_nodes_;

    Score best = stand_pat;
    ActionPicker<G> picker(game_, state, in_check ? &search_.quiet_history() : nullptr,
                           search_.path().Ply(), kNoTag);
    Node<G> node = {state, depth};
    // A miss changes nothing on the board, and following it would let both sides try for ever.
    if (selective && !in_check) node.shared = {stand_pat, stand_pat};
    search_.path().Push(hash);
    for (int tried = 0; const auto* pick = picker.Next();) {
      if (prune_) window.alpha = std::max(window.alpha, best);
      if (selective && best > -kDecisive) {
        if (pick->exchange_gain < 0 || (pick->quiet && tried >= 2)) continue;
        const Score hope = stand_pat + DeltaMargin(pick->exchange_gain);
        if (!in_check && hope <= window.alpha) {
          best = std::max(best, hope);
          continue;
        }
        if (tried > 0 && search_.counter().nodes() > last_wide_node_) {
          wide_nodes_ = kWideNodesAfterExplosion;
          break;
        }
      }
      ++tried;
      best = std::max(best, search_.ActionScore(node, pick->action, 0, window));
      if (best >= window.beta || search_.counter().spent()) break;
    }
    search_.path().Pop();
    return best;
  }

 private:
  // On a board full of queens the captures would take hours. Once a selective search has spent this
  // many nodes below one leaf, it follows only the best capture of each state, and it allows its
  // later leaves far fewer.
  static constexpr uint64_t kWideNodes = 16'384;
  static constexpr uint64_t kWideNodesAfterExplosion = 128;

  static int DepthFor(const G& game, const Search& search) {
    if constexpr (Tactical<G>) {
      if (search.IsSelective()) return game.QuiescenceDepth();
    }
    return 4;
  }

  // For delta pruning: the most that an urgent action is likely to gain.
  static constexpr Score DeltaMargin(int exchange_gain) {
    return kPawnScore + std::min(exchange_gain, 2000) * (kPawnScore / 80);
  }

  const G& game_;
  Search& search_;
  const bool prune_;
  const int depth_;
  uint64_t wide_nodes_ = kWideNodes;
  uint64_t last_wide_node_ = 0;
};

}  // namespace alea::minimax
