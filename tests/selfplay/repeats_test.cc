// Games that are the same count once, and a study's games are not the same.

#include "alea/selfplay/match/repeats.h"

#include <cmath>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/estimate.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/varied_opening.h"
#include "alea/tests/support/games.h"

namespace alea {
namespace {

TEST(StudentTest, QuantilesAreThoseOfTheTables) {
  EXPECT_NEAR(T95(1), 12.706, 5e-4);
  EXPECT_NEAR(T95(2), 4.303, 5e-4);
  EXPECT_NEAR(T95(10), 2.228, 5e-4);
  EXPECT_NEAR(T95(1e12), 1.960, 5e-4);
}

TEST(BootstrapTest, CoversAMeanOfFewClusters) {
  constexpr int kTrials = 1000;
  Rng rng(1);
  double covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> values(8);
    for (double& value : values) value = rng.Uniform() - rng.Uniform();
    const Estimate mean = Bootstrap(values.size(), [&](std::span<const size_t> drawn) {
      double sum = 0;
      for (const size_t i : drawn) sum += values[i];
      return sum / std::ssize(drawn);
    });
    covered += mean.low <= 0 && 0 <= mean.high ? 1 : 0;
  }
  // Plain percentiles cover 88%.
  EXPECT_NEAR(covered / kTrials, 0.95, 0.025);
}

// Of games of one step each.
double DesignEffectOf(const std::vector<std::string>& steps, uint64_t cluster_size) {
  const std::shared_ptr<const Variant> variant = LoadVariant("riisfeldt");
  const std::unique_ptr<Position> start = variant->Parse("k7/8/8/8/8/8/8/Q6K w - - 0 1");
  Repeats repeats(*variant, cluster_size);
  for (size_t i = 0; i < steps.size(); ++i) {
    v1::Game game;
    game.set_index(i);
    game.set_start(start->Text());
    AppendStep(*start, ParseStep(*start, steps[i]), game);
    FinishGame({Result::kDraw, kRecordedReason}, game);
    repeats.Add(game);
  }
  return repeats.DesignEffect();
}

TEST(RepeatsTest, CountsOnlyWhatClustersShareWithoutARoll) {
  EXPECT_EQ(DesignEffectOf({"a1b1", "a1c1", "a1d1", "a1e1"}, 1), 1);
  EXPECT_EQ(DesignEffectOf({"a1b1", "a1b1", "a1b1", "a1b1"}, 1), 4);
  EXPECT_EQ(DesignEffectOf({"a1b1", "a1b1", "a1c1", "a1c1"}, 2), 1);
  EXPECT_EQ(DesignEffectOf({"a1b1", "a1c1", "a1b1", "a1d1"}, 2), 1.5);
  EXPECT_EQ(DesignEffectOf({"a1a8:0", "a1a8:0", "a1a8:0", "a1a8:0"}, 1), 1);
}

TEST(RepeatsTest, CopiesLeaveAnIntervalAsItWas) {
  const std::vector<Cluster> once = {{2, 2}, {1, 2}, {1.5, 2}, {0, 2}, {2, 2}};
  std::vector<Cluster> copies;
  for (int i = 0; i < 50; ++i) copies.insert(copies.end(), once.begin(), once.end());
  EXPECT_NEAR(ShareOf(copies, 50).low, ShareOf(once).low, 1e-9);
  EXPECT_NEAR(ShareOf(copies, 50).high, ShareOf(once).high, 1e-9);
}

TEST(VariedOpeningTest, MakesTheGamesOfADeterministicAgentDiffer) {
  const std::shared_ptr<const Variant> chess = LoadVariant("chess", {"rules.max_plies=8"});
  const AgentSpec agent = ParseAgent("mcts:sims=16,noise=0", *chess);
  const auto different = [&](const AgentSpec& spec) {
    std::set<uint64_t> hashes;
    for (const v1::Game& game : test::PlayGames(*chess, spec, 40)) hashes.insert(HashOf(game));
    return hashes.size();
  };
  EXPECT_EQ(different(agent), 1);
  EXPECT_GE(different(WithVariedOpening(agent)), 38);
}

TEST(VariedOpeningTest, GivesNothingAway) {
  const std::shared_ptr<const Variant> chess = LoadVariant("chess");
  SoloAgent agent(WithVariedOpening(ParseAgent("minimax:depth=2,eval=material", *chess)));
  const std::stop_token never;
  // A mate, and a queen for nothing.
  for (const auto& [text, best] : {std::pair{"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8"},
                                   {"4k3/7p/8/3q4/8/2N5/7P/4K3 w - - 0 1", "c3d5"}}) {
    const std::unique_ptr<Position> position = chess->Parse(text);
    for (uint64_t seed = 0; seed < 30; ++seed) {
      Rng rng(seed);
      Decision decision;
      agent.NewGame();
      agent.Decide({*position, rng, never}, decision);
      EXPECT_EQ(position->ActionText(decision.action), best);
    }
  }
}

}  // namespace
}  // namespace alea
