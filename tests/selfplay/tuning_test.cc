#include "alea/selfplay/tune/tuning.h"

#include <cmath>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/match/estimate.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using test::Refuses;

// Eight constants cost 250 Elo for each unit of squared distance from 0.7, and four cost nothing.
double EloAt(const Spsa::Point& point) {
  double elo = 0;
  for (size_t i = 0; i < 8; ++i) elo -= 250 * std::pow(point[i] - 0.7, 2);
  return elo;
}

TEST(Spsa, FindsTheBestPointFromWinsAndLossesAlone) {
  constexpr int kPairs = 2000;
  const Spsa::Point start(12, 0.3);
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Spsa spsa(Spsa::Starting(start), kPairs, seed);
    Rng rng(seed);
    while (spsa.state().trials < kPairs) {
      std::vector<double> leads(20);
      for (int64_t number = spsa.state().trials; double& lead : leads) {
        const Spsa::Trial trial = spsa.TrialOf(number++);
        const double chance = ScoreOf(EloAt(trial.ahead) - EloAt(trial.behind));
        for (int game = 0; game < 2; ++game) lead += rng.Uniform() < chance ? 0.5 : -0.5;
      }
      spsa.Record(leads);
    }
    // It starts at -320.
    EXPECT_GT(EloAt(spsa.Answer()), -10) << seed;
  }
}

TEST(Spsa, StaysPutWhileEveryGameIsDrawn) {
  Spsa spsa(Spsa::Starting({0.25, 1}), 4, 1);
  spsa.Record(std::vector<double>(4));
  EXPECT_THAT(spsa.Answer(), testing::ElementsAre(0.25, 1));
}

SearchSpace SpaceOf(const char* agent, const std::vector<std::string>& vary) {
  return {*AgentConfig::Parse(agent).Search(), vary};
}

TEST(SearchSpace, SetsTheFreeKeysAndKeepsTheRest) {
  const SearchSpace space =
      SpaceOf("mcts:sims=9,scale=3,noise=0", {" Scale = 1 .. 5", "considered=2..11"});
  EXPECT_THAT(space.Start(), testing::ElementsAre(0.5, 1));
  EXPECT_EQ(space.AgentAt({1.0 / 3, 0.4}).Text(), "mcts:sims=9,considered=6,scale=2.33,noise=0");
}

TEST(SearchSpace, RefusesWhatIsNoRangeOfAConstant) {
  EXPECT_THAT([] { SpaceOf("minimax", {"exploration"}); }, Refuses("not a constant of minimax"));
  EXPECT_THAT([] { SpaceOf("mcts", {"sims=1..9"}); }, Refuses("choose from scale, exploration"));
  EXPECT_THAT([] { SpaceOf("mcts", {"scale", "scale=1..2"}); }, Refuses("twice"));
  for (const char* range : {"scale=2", "scale=2..1", "scale=-1..1", "scale=1..nan", "scale=1..2000",
                            "scale=..", "temperature=0..1", "considered=0..4"}) {
    EXPECT_THAT([&] { SpaceOf("mcts", {range}); }, Refuses("LOW..HIGH")) << range;
  }
}

TEST(TunedModel, LendsItsConstantsToAnAgentThatGivesNone) {
  const auto variant = LoadVariant("chess960");
  Model model = test::RandomModel(*variant, 1);
  model.info.search = "mcts";
  model.info.constants = {{"mcts.scale", 7},
                          {"mcts.exploration", 1e9},
                          {"minimax.futility", 2},
                          {"mcts.unheard_of", 1}};
  const SparseNet net(Model::Parse(model.Serialize(), "a tuned model"));
  const auto settled = [&](const std::string& agent) {
    return AgentConfig::Parse(agent).Search()->For(&net, *variant).Text();
  };
  EXPECT_EQ(settled("best:nodes=5"), "mcts:sims=5,scale=7,exploration=1000,noise=0");
  EXPECT_EQ(settled("minimax:nodes=5"), "minimax:nodes=5,futility=2");
  // Also where that is the default.
  const std::string own = fmt::format("mcts:sims=5,scale={},exploration=1", MctsOptions().scale);
  EXPECT_EQ(settled(own), own);
}

TEST(Best, GoesByTheDiceWhereNothingWasMeasured) {
  for (const auto& [game, search] : {std::pair("chess960", "minimax"), {"shecs+xd6h", "mcts"}}) {
    const auto variant = LoadVariant(game);
    const auto net = std::make_shared<SparseNet>(test::RandomModel(*variant, 1));
    EXPECT_EQ(ParseAgent("best", *variant, {.default_net = net}).search, search);
    EXPECT_EQ(ParseAgent("best:eval=classic", *variant).Title(),
              "best:eval=classic (minimax, classic)");
  }
}

}  // namespace
}  // namespace alea
