#pragma once

#include <algorithm>
#include <cstdint>

#include "alea/core/dice/outcome.h"
#include "alea/core/search/minimax/score.h"

namespace alea::minimax {

// The mean score over an action's outcomes, found with as little search as the window allows.
// `search(outcome, window)` gives a fail-soft score for one outcome, by its index.
class Roll {
 public:
  // `shared` holds what is known of the shared outcome, and learns what this roll finds out.
  Roll(const OutcomeList& outcomes, Bounds& shared) : count_(outcomes.size()) {
    int64_t rest = kTotal;
    size_t likeliest = 0;
    for (size_t i = 0; i < count_; ++i) {
      weights_[i] = std::max<int64_t>(1, static_cast<int64_t>(outcomes[i].probability * kTotal));
      rest -= weights_[i];
      if (weights_[i] > weights_[likeliest]) likeliest = i;
      own_[i] = Bounds::Unknown();
      bounds_[i] = outcomes[i].shared ? &shared : &own_[i];
    }
    weights_[likeliest] += rest;
  }
  Roll(const Roll&) = delete;
  Roll& operator=(const Roll&) = delete;

  // Searches every outcome in full.
  template <typename Search>
  Score Exhaust(Search search) const {
    int64_t sum = 0;
    for (size_t i = 0; i < count_; ++i) sum += weights_[i] * search(i, Window::All());
    return Mean(sum);
  }

  // Ballard's Star1: an outcome is searched only for the scores that could bring the mean inside
  // the window, were the others at their best or worst.
  template <typename Search>
  Score Prune(Window window, Search search) {
    for (size_t i = 0; i < count_ && !Settles(window); ++i) {
      Bounds& known = *bounds_[i];
      if (known.lower == known.upper) continue;
      const int64_t at_best = Sum(&Bounds::upper) - weights_[i] * known.upper;
      const int64_t at_worst = Sum(&Bounds::lower) - weights_[i] * known.lower;
      const Window needed = {Within(known, MostThatKeeps(window.alpha, at_best, i)),
                             Within(known, MostThatKeeps(window.beta - 1, at_worst, i) + 1)};
      known.Narrow(search(i, needed), needed);
    }
    const Score upper = Mean(Sum(&Bounds::upper));
    return upper <= window.alpha ? upper : Mean(Sum(&Bounds::lower));
  }

  // Star1's windows are wide while the other outcomes could be anything. Like Star2, this first
  // gets cheap bounds on all of them: each is asked, with a null window, whether it lifts the mean
  // above `window.alpha`, supposing that the others lie as near to that as their bounds allow.
  template <typename Search>
  void Probe(Window window, Search search) {
    for (size_t step = 0; step < kProbeRounds * count_ && !Settles(window); ++step) {
      const size_t i = step % count_;
      int64_t others = 0;
      for (size_t j = 0; j < count_; ++j) {
        if (j != i) others += weights_[j] * Within(*bounds_[j], window.alpha);
      }
      Bounds& known = *bounds_[i];
      const int64_t most = MostThatKeeps(window.alpha, others, i);
      if (most < known.lower || most >= known.upper) continue;
      const Window question = Window::Above(static_cast<Score>(most));
      known.Narrow(search(i, question), question);
    }
  }

 private:
  static constexpr size_t kProbeRounds = 2;
  static constexpr int kTotalBits = 30;
  static constexpr int64_t kTotal = int64_t{1} << kTotalBits;

  static Score Mean(int64_t sum) { return static_cast<Score>((sum + kTotal / 2) >> kTotalBits); }
  static Score Within(Bounds bounds, int64_t score) {
    return static_cast<Score>(std::clamp<int64_t>(score, bounds.lower, bounds.upper));
  }

  int64_t Sum(Score Bounds::* side) const {
    int64_t sum = 0;
    for (size_t i = 0; i < count_; ++i) sum += weights_[i] * (bounds_[i]->*side);
    return sum;
  }

  bool Settles(Window window) const {
    return Mean(Sum(&Bounds::upper)) <= window.alpha || Mean(Sum(&Bounds::lower)) >= window.beta;
  }

  // The highest score of outcome `i` that keeps the mean at or below `mean`.
  int64_t MostThatKeeps(Score mean, int64_t others, size_t i) const {
    const int64_t room = mean * kTotal + kTotal / 2 - 1 - others;
    return room / weights_[i] - (room % weights_[i] < 0 ? 1 : 0);
  }

  size_t count_;
  int64_t weights_[kMaxOutcomes] = {};
  Bounds own_[kMaxOutcomes];
  Bounds* bounds_[kMaxOutcomes];
};

}  // namespace alea::minimax
