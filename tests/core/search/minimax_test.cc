#include <algorithm>
#include <stop_token>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "alea/core/game/steps.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/search/minimax/transposition_table.h"
#include "alea/core/search/request.h"
#include "alea/tests/support/search.h"

namespace alea {
namespace {

using test::Answer;
using test::Ask;
using test::PlayAtRandom;

std::unique_ptr<Agent> MakeMinimax(const Variant& variant, MinimaxOptions options,
                                   Budget budget = {}, const char* heuristic = "classic") {
  return variant.MakeAgent({.algorithm = options, .budget = budget, .heuristic = heuristic});
}

struct ExactCase {
  const char* game;
  // Empty for the game's own start.
  const char* position;
  const char* heuristic;
  int depth;
  bool plain;

  friend void PrintTo(const ExactCase& param, std::ostream* out) { *out << param.game; }
};

class ExactSearch : public testing::TestWithParam<ExactCase> {};

// One agent follows a whole game, so that its table holds entries of other depths and histories.
TEST_P(ExactSearch, GivesTheUnprunedValuesToTheBit) {
  const auto [game, text, heuristic, depth, plain] = GetParam();
  const auto variant = LoadVariant(game);
  const auto pruned = MakeMinimax(*variant, {.depth = depth, .plain = plain}, {}, heuristic);
  const auto unpruned =
      MakeMinimax(*variant, {.depth = depth, .plain = plain, .prune = false}, {}, heuristic);
  Rng rng(3);
  const auto position = *text == 0 ? variant->Start(rng) : variant->Parse(text);
  for (int turn = 0; turn < 8 && !position->Judge().IsOver(); ++turn) {
    const Request request = {.lines = 1 + turn % 2 * 2};
    const Answer expected = Ask(*unpruned, *position, request);
    const Answer found = Ask(*pruned, *position, request);
    ASSERT_EQ(found.lines.size(), expected.lines.size());
    for (size_t i = 0; i < found.lines.size(); ++i) {
      EXPECT_EQ(found.lines[i].white_value, expected.lines[i].white_value) << position->Text();
    }
    PlayAtRandom(*position, *text == 0 ? 7 : 1, rng);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Games, ExactSearch,
    testing::Values(ExactCase{"riisfeldt", "8/2k5/2p1n3/3P4/3K4/8/8/8 w - -", "classic", 5, true},
                    ExactCase{"riisfeldt", "8/8/3k4/8/3K4/4N3/8/8 w - - 92 70", "classic", 5, true},
                    ExactCase{"chess", "k7/p7/P7/8/8/7p/7P/6K1 w - - 88 70", "classic", 9, true},
                    ExactCase{"wounds", "8/8/2pk4/3P4/3K4/8/8/8 w - -", "classic", 5, true},
                    ExactCase{"d-chess+xd6h", "", "classic", 3, true},
                    ExactCase{"pawngeon-room", "", "pawngeon", 2, false},
                    ExactCase{"pawngeon-room+wounds", "", "material", 3, true}));

TEST(MinimaxTest, FindsASacrificeAndCountsThePliesToMate) {
  const auto variant = LoadVariant("chess");
  const auto position = variant->Parse("r6k/6pp/7N/8/8/1Q6/6PP/6K1 w - -");
  const Answer decision = Ask(*MakeMinimax(*variant, {.depth = 12}), *position);
  EXPECT_EQ(decision.white_value, 1);
  EXPECT_EQ(decision.lines[0].plies_to_end, 3);
  for (const Step step : decision.lines[0].steps) position->Apply(step.action, step.outcome);
  EXPECT_EQ(position->Judge().result, Result::kWhiteWins);
}

TEST(MinimaxTest, ConvertsAWonEnding) {
  const auto variant = LoadVariant("chess");
  const auto agent = MakeMinimax(*variant, {}, {.nodes = 20'000});
  const auto position = variant->Parse("8/8/8/4k3/8/8/8/KR6 w - -");
  while (!position->Judge().IsOver()) {
    PlaySteps(*position, position->ActionText(Ask(*agent, *position).action));
  }
  EXPECT_EQ(position->Judge().result, Result::kWhiteWins);
}

TEST(MinimaxTest, BreaksTiesByTheTurnsGenerator) {
  const auto variant = LoadVariant("chess");
  const auto agent = MakeMinimax(*variant, {.depth = 3}, {}, "uniform");
  std::vector<int> chosen(20);
  for (uint64_t seed = 0; seed < 200; ++seed) {
    ++chosen[Ask(*agent, *StartOf(*variant, 1, 0), {}, seed).action];
  }
  EXPECT_THAT(chosen, testing::Each(testing::Gt(0)));
}

TEST(MinimaxTest, ANewGameForgetsEverythingAndANodeBudgetIgnoresThreads) {
  const auto variant = LoadVariant("chess960+riisfeldt");
  const auto position = StartOf(*variant, 1, 0);
  const auto trace = [&](Agent& agent) {
    const Answer decision = Ask(agent, *position);
    EXPECT_EQ(decision.nodes, 30'000U);
    return std::tuple(decision.action, decision.white_value, decision.depth);
  };
  const auto used = MakeMinimax(*variant, {.threads = 3}, {.nodes = 30'000});
  Ask(*used, *position, {.budget = Budget{.nodes = 100'000}});
  used->NewGame();
  EXPECT_EQ(trace(*used), trace(*MakeMinimax(*variant, {}, {.nodes = 30'000})));
}

TEST(MinimaxTest, ThreadsStopWhenCancelledAmongThirtyQueens) {
  const auto variant = LoadVariant("shecs+riisfeldt");
  const auto position = variant->Parse("qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - -");
  std::stop_source source;
  const Request request = {.on_lines = [&](const auto&...) { source.request_stop(); }};
  Rng rng(1);
  Decision decision;
  const auto agent = MakeMinimax(*variant, {.threads = 3});
  dynamic_cast<SearchAgent&>(*agent).Attach(request);
  agent->Decide({*position, rng, source.get_token()}, decision);
  EXPECT_EQ(decision.depth, 1);
  EXPECT_LT(decision.action, position->Actions().size());
}

TEST(MinimaxTest, AnswersWithABudgetOfOneNode) {
  const auto variant = LoadVariant("riisfeldt");
  const Answer decision = Ask(*MakeMinimax(*variant, {}, {.nodes = 1}), *StartOf(*variant, 1, 0));
  EXPECT_EQ(decision.nodes, 1U);
  EXPECT_EQ(decision.depth, 0);
  EXPECT_NEAR(decision.white_value, 0, 0.1);
}

TEST(TranspositionTableTest, KeepsEntriesWholeAndPrefersDeepOnes) {
  using minimax::kWin;
  minimax::TranspositionTable table;
  table.BeginSearch(1000, 64);
  EXPECT_FALSE(table.Find(0));
  table.Store(Mix(1), {-kWin, kWin, 0xABCD, 60, true, false});
  for (uint64_t i = 2; i < 50; ++i) table.Store(Mix(i), {kWin, -1, 1, 2, true, true});
  const auto found = table.Find(Mix(1));
  ASSERT_TRUE(found);
  EXPECT_THAT(*found, testing::FieldsAre(-kWin, kWin, 0xABCD, 60, true, false));
  EXPECT_THAT(*table.Find(Mix(49)), testing::FieldsAre(kWin, -1, 1, 2, true, true));
  EXPECT_FALSE(table.Find(Mix(50)));
}

TEST(MinimaxTest, KeepsTheSignWhereAPlayerActsTwice) {
  const auto variant = LoadVariant("d-chess");
  const auto position = StartOf(*variant, 1, 0);
  PlaySteps(*position, "keep");
  const Answer before = Ask(*MakeMinimax(*variant, {.depth = 2}), *position, {.lines = 99});
  ASSERT_GT(before.lines.size(), 2U);
  for (const Line& line : before.lines) {
    const auto next = position->Clone();
    next->Apply(line.steps[0].action, line.steps[0].outcome);
    if (next->ToAct() != position->ToAct()) continue;
    EXPECT_EQ(line.white_value, Ask(*MakeMinimax(*variant, {.depth = 1}), *next).white_value);
  }
}

TEST(MinimaxTest, AnyMarginBeyondAWinSearchesAlike) {
  const auto variant = LoadVariant("chess");
  const auto nodes = [&](float margin) {
    const MinimaxOptions options = {.depth = 6,
                                    .reverse_futility = margin,
                                    .futility = margin,
                                    .delta = margin,
                                    .probcut = margin};
    return Ask(*MakeMinimax(*variant, options), *StartOf(*variant, 1, 0)).nodes;
  };
  EXPECT_EQ(nodes(1000), nodes(20));
  EXPECT_GT(nodes(20), nodes(0.1f));
}

TEST(MinimaxTest, TakesNoRolloutForAProof) {
  const auto variant = LoadVariant("pawngeon-room");
  const auto agent = MakeMinimax(*variant, {.depth = 2}, {}, "rollout");
  EXPECT_EQ(Ask(*agent, *StartOf(*variant, 1, 0)).depth, 2);
}

}  // namespace
}  // namespace alea
