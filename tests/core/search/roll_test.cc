#include "alea/core/search/minimax/roll.h"

#include <vector>

#include <gtest/gtest.h>

namespace alea::minimax {
namespace {

// A score from a few round values, where ties and edges are common, or from anywhere.
Score AnyScore(Rng& rng) {
  if (rng.Below(4) == 0) {
    const Score near_a_win = kWin - static_cast<Score>(rng.Below(2 * (kWin - kDecisive)));
    return rng.Below(2) == 0 ? near_a_win : -near_a_win;
  }
  if (rng.Below(2) == 0) return static_cast<Score>(rng.Below(5)) * (kWin / 2) - kWin;
  return static_cast<Score>(rng.Below(2 * kWin + 1)) - kWin;
}

// Any answer that a fail-soft search may give.
Score FailSoft(Score truth, Window window, Rng& rng) {
  if (truth <= window.alpha) return truth + static_cast<Score>(rng.Below(window.alpha - truth + 1));
  if (truth >= window.beta) return truth - static_cast<Score>(rng.Below(truth - window.beta + 1));
  return truth;
}

TEST(RollTest, PruningAndProbingGiveTheMeanOrATrueBound) {
  Rng rng(1);
  for (int trial = 0; trial < 50'000; ++trial) {
    std::vector<uint64_t> weights(2 + rng.Below(4));
    uint64_t total = 0;
    for (uint64_t& weight : weights) total += weight = 1 + rng.Below(uint64_t{2} << rng.Below(40));
    OutcomeList outcomes;
    outcomes.Reset(total);
    std::vector<Score> truths;
    for (const uint64_t weight : weights) {
      outcomes.Add(Outcome::Damage(truths.size()), weight, truths.empty());
      truths.push_back(AnyScore(rng));
    }
    const auto search = [&](size_t i, Window window) {
      EXPECT_LT(window.alpha, window.beta);
      return FailSoft(truths[i], window, rng);
    };

    Bounds shared = Bounds::Unknown();
    const Score mean = Roll<kNarrowOutcomes>(outcomes, shared).Exhaust(search);
    ASSERT_EQ(mean > kDecisive, std::ranges::min(truths) > kDecisive) << trial;
    ASSERT_EQ(mean < -kDecisive, std::ranges::max(truths) < -kDecisive) << trial;
    for (int visit = 0; visit < 3; ++visit) {
      const Score alpha = visit == 1 ? mean - static_cast<Score>(rng.Below(2)) : AnyScore(rng);
      const Window window = {alpha, std::max(alpha + 1, trial % 2 == 0 ? AnyScore(rng) : alpha)};
      Roll<kNarrowOutcomes> roll(outcomes, shared);
      if (trial % 3 != 0) roll.Probe(window, search);
      const Score result = roll.Prune(window, search);
      ASSERT_TRUE(result <= window.alpha || mean >= result) << trial;
      ASSERT_TRUE(result >= window.beta || mean <= result) << trial;
      ASSERT_TRUE(shared.lower <= truths[0] && truths[0] <= shared.upper) << trial;
    }
  }
}

TEST(ScoreTest, AWindowAsksTheSameOnePlyLater) {
  for (const Score centre : {-kWin + 3, -kDecisive, 0, kDecisive, kWin - 3}) {
    for (Score alpha = centre - 3; alpha < centre + 3; ++alpha) {
      const Window later = OnePlyLater(Window::Above(alpha));
      for (Score score = centre - 3; score <= centre + 3; ++score) {
        EXPECT_EQ(score <= later.alpha, OnePlyEarlier(score) <= alpha);
        EXPECT_EQ(score >= later.beta, OnePlyEarlier(score) > alpha);
      }
    }
  }
}

}  // namespace
}  // namespace alea::minimax
