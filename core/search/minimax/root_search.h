#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "alea/core/search/minimax/node_search.h"

namespace alea::minimax {

// One thread's ranking of the root's actions, which it deepens a ply at a time.
template <Game G, Evaluator<G> E>
class RootSearch {
 public:
  using State = G::State;

  struct Candidate {
    // An index into the legal actions.
    uint16_t index;
    G::Action action;
    // From the last depth at which it was among the leaders; `-kInfinity` before.
    Score score = -kInfinity;
    // What its last search cost. An action that is hard to refute is likely to be good.
    uint64_t nodes = 0;
    // What that search gave, even if only as a bound; `-kInfinity` before.
    Score latest = -kInfinity;
    // Below `kWin` once the action is proven to lose, which no later search undoes.
    Score ceiling = kWin;
    // As in `ActionPicker::Pick`.
    std::optional<float> surprise;
  };

  RootSearch(const G& game, const MinimaxOptions& options, TranspositionTable& table)
      : game_(game),
        prune_(options.prune),
        aspiration_(options.aspiration),
        nodes_(game, options, table) {}

  NodeSearch<G, E>& nodes() { return nodes_; }

  // The best actions, best first. Of equals, the one that came first in `Begin` stays ahead.
  std::span<const Candidate> leaders() const { return std::span(candidates_).first(leaders_); }

  // Gives the best `leaders` of `candidates` exact scores. `root` must outlive the search.
  void Begin(E& evaluator, const State& root, const History& history,
             const std::vector<Candidate>& candidates, size_t leaders) {
    nodes_.BeginSearch(evaluator, root, history);
    root_ = &root;
    candidates_ = candidates;
    leaders_ = std::min(leaders, candidates.size());
    OrderByPolicy();
  }

  // False if the budget ran out. The leaders then keep what the unfinished depth has proven, since
  // the earlier best is always searched first. One that it has refuted gives way.
  bool Deepen(uint64_t search, int depth) {
    nodes_.BeginDepth(search, depth);
    const Score expected = candidates_.front().score;
    const bool aspire =
        nodes_.IsSelective() && depth >= 5 && leaders_ == 1 && !IsDecisive(expected);
    Score margin = std::max(ScoreOf(std::min(aspiration_, 1.0f)), 1);
    Window window = aspire ? Window{expected - margin, expected + margin} : Window::All();
    while (true) {
      const Score best = SearchCandidates(depth, window);
      if (nodes_.counter().spent()) {
        DemoteRefutedLeaders();
        return false;
      }
      if (best > window.alpha && best < window.beta) break;
      margin = std::min(margin * 3, 2 * kWin);
      if (best <= window.alpha) window.alpha = std::max(best - margin, -kInfinity);
      if (best >= window.beta) window.beta = std::min(best + margin, kInfinity);
    }
    if (nodes_.IsSelective() && depth >= 3) {
      std::ranges::stable_sort(std::span(candidates_).subspan(leaders_), std::greater(),
                               &Candidate::nodes);
    }
    return true;
  }

 private:
  void OrderByPolicy() {
    ActionList<G> actions;
    for (const Candidate& candidate : candidates_) actions.push_back(candidate.action);
    Node<G> node = {*root_, 0};
    float surprises[G::kMaxActions];
    if (!nodes_.Surprises(node, actions, surprises)) return;
    for (size_t i = 0; i < actions.size(); ++i) candidates_[i].surprise = surprises[i];
    std::ranges::stable_sort(candidates_, {}, &Candidate::surprise);
  }

  // That one action loses says nothing of those that the depth did not reach.
  void DemoteRefutedLeaders() {
    const auto is_refuted = [](const Candidate& candidate) { return candidate.ceiling < kWin; };
    if (std::ranges::none_of(leaders(), is_refuted)) return;
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::ceiling);
    for (Candidate& candidate : candidates_) candidate.score = candidate.latest;
  }

  Score SearchCandidates(int depth, Window window) {
    Node<G> node = {*root_, depth};
    Score best = -kInfinity;
    // How many at the front have a score from this pass.
    size_t ranked = 0;
    for (size_t i = 0; i < candidates_.size(); ++i) {
      Candidate& next = candidates_[i];
      const Score to_beat = ranked >= leaders_ ? candidates_[leaders_ - 1].score : window.alpha;
      if (prune_ && to_beat >= kWin) break;
      const Window asked = prune_ ? Window{to_beat, window.beta} : Window::All();
      const uint64_t before = nodes_.counter().nodes();
      const bool quiet = game_.Urgency(*root_, next.action) == 0;
      const Score found =
          i < leaders_ ? nodes_.ActionScore(node, next.action, 0, asked)
                       : nodes_.ScoutAction(node, {next.action, quiet, 0, next.surprise}, i, asked);
      if (nodes_.counter().spent()) break;
      next.nodes = nodes_.counter().nodes() - before;
      if (found < -kDecisive && found < asked.beta) next.ceiling = std::min(next.ceiling, found);
      const Score score = next.latest = std::min(found, next.ceiling);
      best = std::max(best, score);
      if (score <= to_beat) continue;
      next.score = score;
      const auto first = candidates_.begin();
      const auto place = std::find_if(first, first + ranked,
                                      [&](const Candidate& other) { return other.score < score; });
      std::rotate(place, first + i, first + i + 1);
      ++ranked;
      if (score >= window.beta) break;
    }
    return best;
  }

  const G& game_;
  const bool prune_;
  const float aspiration_;
  NodeSearch<G, E> nodes_;
  const State* root_ = nullptr;
  std::vector<Candidate> candidates_;
  size_t leaders_ = 1;
};

}  // namespace alea::minimax
