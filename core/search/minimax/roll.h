#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>

#include "alea/core/dice/outcome.h"
#include "alea/core/search/minimax/score.h"

namespace alea::minimax {

// The mean score over an action's outcomes, found with as little search as the window allows.
// `search(outcome, window)` gives a fail-soft score for one outcome, by its index.
template <int kCapacity>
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
  Score Exhaust(Search search) {
    for (size_t i = 0; i < count_; ++i) {
      const Score score = search(i, Window::All());
      own_[i] = {score, score};
      bounds_[i] = &own_[i];
    }
    return Mean(&Bounds::lower);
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
      int64_t alpha = MostThatKeeps(window.alpha, at_best, i);
      int64_t beta = MostThatKeeps(window.beta - 1, at_worst, i) + 1;
      // A certain result must be certain after this outcome too.
      if (window.alpha < -kDecisive) alpha = std::min<int64_t>(alpha, -kDecisive - 1);
      if (window.beta > kDecisive) beta = std::max<int64_t>(beta, kDecisive + 1);
      const Window needed = {Within(known, alpha), Within(known, beta)};
      if (needed.alpha < needed.beta) known.Narrow(search(i, needed), needed);
      assert(-kWin <= known.lower && known.lower <= known.upper && known.upper <= kWin);
    }
    const Score upper = Mean(&Bounds::upper);
    assert(Settles(window) || upper == Mean(&Bounds::lower));
    return upper <= window.alpha ? upper : Mean(&Bounds::lower);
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

  static Score Within(Bounds bounds, int64_t score) {
    return static_cast<Score>(std::clamp<int64_t>(score, bounds.lower, bounds.upper));
  }

  int64_t Sum(Score Bounds::* side) const {
    int64_t sum = 0;
    for (size_t i = 0; i < count_; ++i) sum += weights_[i] * (bounds_[i]->*side);
    return sum;
  }

  // A win is certain only if it is so after every outcome, however near to one the mean comes.
  Score Mean(Score Bounds::* side) const {
    const auto mean = static_cast<Score>((Sum(side) + kTotal / 2) >> kTotalBits);
    if (!IsDecisive(mean)) [[likely]]
      return mean;
    const int sign = mean > 0 ? 1 : -1;
    for (size_t i = 0; i < count_; ++i) {
      if (sign * (bounds_[i]->*side) <= kDecisive) return sign * kDecisive;
    }
    return mean;
  }

  bool Settles(Window window) const {
    return Mean(&Bounds::upper) <= window.alpha || Mean(&Bounds::lower) >= window.beta;
  }

  // The highest score of outcome `i` that keeps the mean at or below `mean`.
  int64_t MostThatKeeps(Score mean, int64_t others, size_t i) const {
    const int64_t room = mean * kTotal + kTotal / 2 - 1 - others;
    return room / weights_[i] - (room % weights_[i] < 0 ? 1 : 0);
  }

  size_t count_;
  int64_t weights_[kCapacity] = {};
  Bounds own_[kCapacity];
  Bounds* bounds_[kCapacity];
};

}  // namespace alea::minimax
