// Intervals and tests, on simulated games whose truth is known.

#include <algorithm>
#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include "alea/selfplay/match/difficulty.h"
#include "alea/selfplay/match/luck.h"
#include "alea/selfplay/match/ratings.h"
#include "alea/selfplay/match/sprt.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

struct World {
  double truth = 0.5;
  // How much of the way to a win or a loss the dice go, and the start.
  double dice = 0.9;
  double start = 0.3;
  // The referee reports `scale` times the luck, plus noise of this size.
  double scale = 1;
  double noise = 0.05;

  LuckSample Game(double expected, Rng& rng) const {
    const double luck = dice * ((rng.Uniform() < expected ? 1 : 0) - expected);
    const double left = expected + luck;
    const double draw = 0.6 * std::min(left, 1 - left);
    const double roll = rng.Uniform();
    const double points = roll < draw ? 0.5 : roll < left + draw / 2 ? 1 : 0;
    return {points, scale * luck + noise * (2 * rng.Uniform() - 1)};
  }

  LuckSample Pair(Rng& rng) const {
    const double edge = start * std::min(truth, 1 - truth) * (2 * rng.Uniform() - 1);
    const LuckSample out = Game(truth + edge, rng);
    const LuckSample back = Game(truth - edge, rng);
    return {(out.score + back.score) / 2, (out.luck + back.luck) / 2};
  }

  Adjustment Match(int pairs, Rng& rng) const {
    std::vector<LuckSample> samples(pairs);
    for (LuckSample& sample : samples) sample = Pair(rng);
    return AdjustForLuck(samples, 2);
  }
};

double Covers(const Estimate& estimate, double truth) {
  return estimate.low <= truth && truth <= estimate.high ? 1 : 0;
}

// The measured figure also goes into the report of --gtest_output.
void ExpectWithin(const std::string& name, double value, double low, double high) {
  testing::Test::RecordProperty(name, std::to_string(value));
  EXPECT_THAT(value, AllOf(Ge(low), Le(high))) << name;
}

TEST(LuckTest, IntervalsCoverTheTruthAndTheAdjustmentHasNoBias) {
  constexpr int kMatches = 4000;
  const std::vector<std::pair<std::string, World>> worlds = {
      {"even", {}},
      {"ahead", {.truth = 0.7}},
      {"lopsided", {.truth = 0.95, .dice = 0.3, .noise = 0.5}},
      {"loud_referee", {.truth = 0.6, .scale = 5}},
      {"blind_referee", {.truth = 0.4, .scale = 0, .noise = 1}}};
  Rng rng(1);
  for (const auto& [name, world] : worlds) {
    for (const int pairs : {50, 200}) {
      double raw = 0;
      double adjusted = 0;
      double error = 0;
      double squares = 0;
      double raw_squares = 0;
      for (int i = 0; i < kMatches; ++i) {
        const Adjustment match = world.Match(pairs, rng);
        raw += Covers(match.raw, world.truth);
        adjusted += Covers(match.adjusted, world.truth);
        error += match.adjusted.value - world.truth;
        squares += std::pow(match.adjusted.value - world.truth, 2);
        raw_squares += std::pow(match.raw.value - world.truth, 2);
      }
      const std::string label = name + '_' + std::to_string(pairs);
      ExpectWithin(label + "_raw", raw / kMatches, 0.93, 0.97);
      ExpectWithin(label + "_adjusted", adjusted / kMatches, 0.93, 0.97);
      ExpectWithin(label + "_bias_in_errors", error / std::sqrt(squares), -3.5, 3.5);
      ExpectWithin(label + "_variance_ratio", raw_squares / squares, name == "even" ? 4 : 0.98, 10);
    }
  }
}

TEST(LuckTest, OneUpsetLeavesASweepAlone) {
  Rng rng(2);
  std::vector<LuckSample> pairs(100);
  for (LuckSample& pair : pairs) pair = {1, 0.2 * (rng.Uniform() - 0.5)};
  pairs[40] = {0.5, -0.9};
  const Adjustment match = AdjustForLuck(pairs, 2);
  EXPECT_EQ(match.adjusted.value, match.raw.value);
  EXPECT_EQ(match.variance_ratio, 1);
}

TEST(ShareTest, EqualResultsAreNotCertainty) {
  const Share sweep = ShareOf(std::vector<Cluster>(10, {2, 2}));
  EXPECT_EQ(sweep.high, 1);
  EXPECT_THAT(sweep.low, AllOf(Ge(0.7), Le(0.85)));
  EXPECT_LT(ShareOf(std::vector<Cluster>(10, {1, 2})).low, 0.47);
  EXPECT_EQ(ShareOf({}).high - ShareOf({}).low, 1);
}

TEST(SprtTest, KeepsItsErrorRates) {
  constexpr int kTests = 3000;
  Rng rng(3);
  for (const double elo1 : {20, 100}) {
    for (const double scale : {0, 1}) {
      for (const bool h1_holds : {false, true}) {
        const World world = {.truth = ScoreOf(h1_holds ? elo1 : 0), .scale = scale};
        double wrong = 0;
        for (int i = 0; i < kTests; ++i) {
          Sprt sprt({.elo0 = 0, .elo1 = elo1});
          while (!sprt.Accepted()) sprt.Add(world.Pair(rng));
          wrong += (sprt.Accepted() == Sprt::Hypothesis::kH1) != h1_holds ? 1 : 0;
        }
        // 5%, and three standard errors of this simulation.
        ExpectWithin(fmt::format("elo{}_luck{}_h{:d}", elo1, scale, h1_holds), wrong / kTests, 0.01,
                     0.062);
      }
    }
  }
  EXPECT_THAT([] { Sprt({.elo0 = 5, .elo1 = 5}); }, test::Refuses("below"));
  EXPECT_THAT([] { Sprt({.elo0 = NAN, .elo1 = 5}); }, test::Refuses("below"));
}

TEST(RatingsTest, IntervalsCoverTheTruth) {
  constexpr int kTournaments = 1500;
  const std::vector<double> elos = {0, 120, -80, 250};
  Rng rng(4);
  for (const bool gauntlet : {false, true}) {
    double covered = 0;
    for (int i = 0; i < kTournaments; ++i) {
      std::vector<Pairing> pairings;
      for (size_t a = 0; a < (gauntlet ? 1 : elos.size()); ++a) {
        for (size_t b = a + 1; b < elos.size(); ++b) {
          const World world = {.truth = ScoreOf(elos[a] - elos[b])};
          pairings.push_back({a, b, 100, world.Match(50, rng).adjusted});
        }
      }
      const std::vector<Estimate> ratings = FitRatings(pairings, elos.size());
      for (size_t p = 1; p < elos.size(); ++p) covered += Covers(ratings[p], elos[p]) / 3;
    }
    ExpectWithin(gauntlet ? "gauntlet" : "round_robin", covered / kTournaments, 0.93, 0.97);
  }
}

TEST(RatingsTest, ASweepHasAFiniteRating) {
  const std::vector<Pairing> sweep = {{1, 0, 100, ShareOf(std::vector<Cluster>(50, {2, 2}))}};
  const Estimate rating = FitRatings(sweep, 2)[1];
  EXPECT_NEAR(rating.value, 921, 1);
  EXPECT_GT(rating.low, 300);
  EXPECT_LT(rating.high, 1500);
}

// Not a logistic curve: it never comes near 0 or 1.
double ScoreAt(double difficulty, double even) {
  return 0.5 - 0.45 * std::tanh(6 * (difficulty - even));
}

TEST(AdaptiveLevelTest, FollowsAPlayerWhoImproves) {
  constexpr int kGames = 300;
  Rng rng(7);
  AdaptiveLevel level;
  for (const double even : {0.2, 0.5}) {
    double points = 0;
    for (int i = 0; i < kGames; ++i) {
      const double game = World().Game(ScoreAt(level.difficulty, even), rng).score;
      level.Update(game);
      points += game;
    }
    EXPECT_NEAR(points / kGames, 0.5, 0.05);
    EXPECT_NEAR(level.difficulty, even, 0.15);
  }
}

}  // namespace
}  // namespace alea
