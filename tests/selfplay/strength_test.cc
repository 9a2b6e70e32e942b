#include <set>
#include <string>

#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/match/match.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

// The different answers over many seeds.
std::set<std::string> AnswersIn(const char* text, const std::string& spec) {
  const auto variant = LoadVariant("chess");
  const auto position = variant->Parse(text);
  const AgentSpec agent = ParseAgent(spec, *variant);
  std::set<std::string> answers;
  for (int seed = 0; seed < 30; ++seed) {
    Rng rng(seed);
    Decision decision;
    SoloAgent(agent).Decide({*position, rng, {}}, decision);
    answers.insert(position->ActionText(decision.action));
  }
  return answers;
}

TEST(StrengthTest, FullStrengthIsTheAgentItself) {
  const auto variant = LoadVariant("gardner+riisfeldt");
  const auto actions = [&](const char* spec) {
    const v1::Game game = test::PlayGames(*variant, spec, 1).front();
    return std::vector(game.actions().begin(), game.actions().end());
  };
  EXPECT_EQ(actions("best:nodes=300,strength=100"), actions("best:nodes=300"));
  EXPECT_NE(actions("best:nodes=300,strength=50"), actions("best:nodes=300"));
}

TEST(StrengthTest, AMiddlingPlayerVariesItsOpeningButTakesAQueen) {
  const std::string middling = "minimax:nodes=5000,eval=classic,strength=60";
  EXPECT_GT(AnswersIn("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", middling).size(),
            2);
  EXPECT_THAT(
      AnswersIn("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3", middling),
      testing::ElementsAre("f3h4"));
}

TEST(StrengthTest, RisesWithTheLevelInBothSearches) {
  const auto variant = LoadVariant("los-alamos");
  for (const char* search : {"minimax:nodes=600", "mcts:sims=150,noise=0"}) {
    const AgentSpec strong = ParseAgent(fmt::format("{},strength=70", search), *variant);
    const AgentSpec weak = ParseAgent(fmt::format("{},strength=10", search), *variant);
    EXPECT_GT(PlayMatch({*variant, strong, weak, 20, 1}, {}).low, 0.5) << search;
  }
}

TEST(StrengthTest, IsFrom0To100) {
  EXPECT_THAT([] { AgentConfig::Parse("best:strength=101"); }, test::Refuses("strength", "100"));
}

}  // namespace
}  // namespace alea
