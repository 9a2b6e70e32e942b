#include "alea/selfplay/agents/agent_config.h"

#include <vector>

#include <gtest/gtest.h>

#include "alea/core/eval/model_choice.h"
#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

TEST(AgentConfig, WritesWhatItReads) {
  for (const char* text :
       {"minimax:depth=3", "minimax:nodes=5,ms=0.75,depth=2,plain=true,prune=false,threads=2",
        "mcts:sims=32,considered=8,scale=2,exploration=0.7",
        "mcts:ms=5,policy=uct,noise=0,reuse=false,batch=4,memory_mb=1,transfer=true,eval=a"}) {
    EXPECT_EQ(AgentConfig(*AgentConfig::Parse(text).Search()).Text(), text);
  }
}

TEST(AgentConfig, TakesAnyPath) {
  for (const char* path : {"a,b", "runs/lr=0.1,seed=2", R"("a",")", " a ", "a:b;c", "a,"}) {
    SearchAgentConfig config(MctsOptions(), {.nodes = 8});
    config.eval = path;
    EXPECT_EQ(AgentConfig::Parse(config.Text() + ",noise=0").Search()->eval, path);
  }
  EXPECT_EQ(AgentConfig::Parse("mcts:eval=runs/a,b,sims=3").Search()->eval, "runs/a,b");
  EXPECT_THAT([] { AgentConfig::Parse("mcts:eval="); }, test::Refuses("eval is empty"));
}

TEST(AgentConfig, DoublesOnlyABudget) {
  const auto doubled = [](const char* text) {
    return AgentConfig::Parse(text).options().WithScaledBudget(2).value_or(AgentConfig()).Text();
  };
  EXPECT_EQ(doubled("mcts:eval=a,sims=500000"), "mcts:sims=1000000,eval=a");
  EXPECT_EQ(doubled("minimax:ms=0.75"), "minimax:ms=1.5");
  EXPECT_EQ(doubled("mcts"), "mcts:sims=400");
  EXPECT_EQ(doubled("minimax:depth=2"), "");
  EXPECT_EQ(doubled("random"), "");
}

std::string DefaultEvaluator(const char* game, const std::vector<std::string>& overrides = {}) {
  const auto variant = LoadVariant(game, overrides);
  return ParseAgent("minimax", *variant).evaluator;
}

TEST(DefaultModel, IsAShippedNetOnlyForRulesLikeItsOwn) {
  for (const char* game : {"chess", "shecs+wounds", "d-chess+xd6h", "riisfeldt", "pawngeon-room"}) {
    EXPECT_THAT(DefaultEvaluator(game), testing::StartsWith("net ")) << game;
  }
  EXPECT_EQ(DefaultEvaluator("riisfeldt", {"name=mine", "rules.max_plies=99"}),
            DefaultEvaluator("chess960+riisfeldt"));
  EXPECT_EQ(DefaultEvaluator("riisfeldt", {"combat.points.pawn=9", "combat.points.queen=1"}),
            "classic");
  EXPECT_EQ(DefaultEvaluator("riisfeldt", {"rules.check=ignore"}), "classic");
  EXPECT_EQ(DefaultEvaluator("wounds", {"combat.white.pawn.ac=20"}), "classic");
  EXPECT_EQ(DefaultEvaluator("pawngeon-room", {"units.bat.points=9"}), "pawngeon");
  EXPECT_THAT(
      DefaultEvaluator("pawngeon"),
      testing::AllOf(testing::StartsWith("net "), testing::Ne(DefaultEvaluator("pawngeon-room"))));
}

TEST(DefaultModel, IsTheNearestThatFitsAndIsSparseForMinimax) {
  const auto variant = LoadVariant("shecs+wounds");
  const auto info = [](const char* game, const char* architecture) {
    return Model::For(*LoadVariant(game), architecture, {}, 0, 0).info;
  };
  std::vector<ModelInfo> models = {info("shecs+xd6h", "sparse"), info("wounds", "sparse"),
                                   info("shecs+wounds", "resnet"), info("shecs+wounds", "resnet")};
  EXPECT_EQ(AgentConfig::Parse("mcts").Search()->DefaultModel(models, *variant), 2);
  EXPECT_EQ(AgentConfig::Parse("minimax").Search()->DefaultModel(models, *variant), 1);
  models[2].built_in = models[3].built_in = true;
  EXPECT_EQ(AgentConfig::Parse("mcts").Search()->DefaultModel(models, *variant), 1);
  for (const char* agent : {"MCTS:Policy=UCT", "mcts:eval=uniform"}) {
    EXPECT_EQ(AgentConfig::Parse(agent).Search()->DefaultModel(models, *variant), std::nullopt);
  }
  EXPECT_EQ(DefaultModel(std::vector{info("pawngeon", "sparse")}, *LoadVariant("pawngeon")), 0);
}

}  // namespace
}  // namespace alea
