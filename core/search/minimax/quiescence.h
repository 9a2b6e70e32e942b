#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "alea/core/search/minimax/selectivity.h"

namespace alea::minimax {

// The search beyond the depth, for `Search`, a `NodeSearch`. The mover may stand pat on the
// evaluation or try an urgent action. In check, it must find an evasion instead.
template <Game G, typename Search>
class Quiescence {
 public:
  Quiescence(const G& game, const MinimaxOptions& options, Search& search)
      : game_(game), options_(options), search_(search), depth_(DepthFor(game, search)) {}

  void BeginSearch() { wide_nodes_ = kWideNodes; }

  // `depth` is 0 where the main search ends, and falls from there.
  Score StateScore(const G::State& state, uint64_t hash, int depth, Window window) {
    if (-depth >= depth_) return search_.Evaluate(state);
    Node<G> node = {.state = state, .depth = depth, .ply = search_.path().Ply()};
    if (!search_.IsSelective()) return SearchActions(node, hash, search_.Evaluate(state), window);

    const std::optional<Entry> known = search_.table().Find(hash);
    if (known && known->Settles(window) && search_.selectivity().Trusts(*known, node, window)) {
      return known->score;
    }
    search_.selectivity().Assess(node, hash, known);
    const Score stand_pat = node.evaluation == kNoEvaluation ? -kInfinity : node.estimate;
    if (stand_pat >= window.beta) return stand_pat;
    const Score score = SearchActions(node, hash, stand_pat, window);
    if ((!known || known->depth == 0) && !search_.counter().spent()) {
      search_.table().Store(hash, {.score = score,
                                   .note = node.evaluation,
                                   .best = kNoTag,
                                   .is_lower_bound = score > window.alpha,
                                   .is_upper_bound = score < window.beta});
    }
    return score;
  }

 private:
  using Entry = TranspositionTable::Entry;

  // `stand_pat` is `-kInfinity` in check.
  Score SearchActions(Node<G>& node, uint64_t hash, Score stand_pat, Window window) {
    if (stand_pat >= window.beta) return stand_pat;
    if (node.depth == 0) last_wide_node_ = search_.counter().nodes() + wide_nodes_;
    const bool selective = search_.IsSelective();
    const bool in_check = stand_pat == -kInfinity;
    Score best = stand_pat;
    ActionPicker<G> picker(game_, node.state, in_check ? &search_.quiet_history() : nullptr,
                           node.ply, kNoTag);
    // A miss changes nothing on the board, and following it would let both sides try for ever.
    // It must not count the table's score, which already has the attack's gain in it.
    if (selective && !in_check) {
      const Score unchanged = search_.selectivity().StaticEstimate(node);
      node.shared = {unchanged, unchanged};
    }
    search_.path().Push(hash);
    for (int tried = 0; const auto* pick = picker.Next();) {
      if (options_.prune) window.alpha = std::max(window.alpha, best);
      if (selective && best > -kDecisive) {
        if (pick->exchange_gain < 0 || (pick->quiet && tried >= 2)) continue;
        const Score hope = in_check ? kInfinity : Hope(stand_pat, pick->exchange_gain);
        if (hope <= window.alpha) {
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

  // For delta pruning: the most that an urgent action is likely to reach.
  Score Hope(Score stand_pat, int exchange_gain) const {
    const float pawns = static_cast<float>(exchange_gain) / 100;
    return stand_pat + ScoreOf(options_.delta + pawns * options_.pawn);
  }

  const G& game_;
  const MinimaxOptions options_;
  Search& search_;
  const int depth_;
  uint64_t wide_nodes_ = kWideNodes;
  uint64_t last_wide_node_ = 0;
};

}  // namespace alea::minimax
