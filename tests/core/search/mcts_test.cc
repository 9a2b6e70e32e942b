#include <algorithm>
#include <set>
#include <stop_token>
#include <vector>

#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/core/search/search_config.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/search.h"

namespace alea {
namespace {

using test::Answer;
using test::Ask;

std::unique_ptr<Agent> MakeMcts(const Variant& variant, MctsOptions options, uint64_t simulations,
                                const char* heuristic = "material") {
  return variant.MakeAgent(
      {.algorithm = options, .budget = {.nodes = simulations}, .heuristic = heuristic});
}

uint64_t VisitsOf(const Decision& decision) {
  uint64_t visits = 0;
  for (const ActionReport& report : decision.reports) visits += report.visits;
  return visits;
}

class EveryPolicy : public testing::TestWithParam<MctsPolicy> {};

TEST_P(EveryPolicy, ProvesAMateInTwoAndStops) {
  const auto variant = LoadVariant("chess");
  const auto position = variant->Parse("k7/8/2K5/8/8/8/8/7R w - -");
  const Answer answer = Ask(*MakeMcts(*variant, {.policy = GetParam()}, 100'000), *position);
  EXPECT_EQ(answer.white_value, 1);
  EXPECT_LT(answer.nodes, 100'000U);
  EXPECT_EQ(answer.reports[answer.action].policy, 1);
  EXPECT_EQ(answer.lines[0].plies_to_end, std::ssize(answer.lines[0].steps));
  for (const Step step : answer.lines[0].steps) position->Apply(step.action, step.outcome);
  EXPECT_EQ(position->Judge().result, Result::kWhiteWins);
}

TEST_P(EveryPolicy, SpendsItsBudgetAndGivesAPolicy) {
  const auto variant = LoadVariant("chess960+wounds");
  for (const int batch : {1, 7}) {
    const auto agent = MakeMcts(*variant, {.policy = GetParam(), .batch = batch}, 300);
    const Answer answer = Ask(*agent, *StartOf(*variant, 1, 0), {.lines = 3});
    EXPECT_EQ(answer.nodes, 300U);
    EXPECT_EQ(VisitsOf(answer), 300U);
    EXPECT_EQ(answer.lines.size(), 3U);
    float total = 0;
    for (const ActionReport& report : answer.reports) total += report.policy;
    EXPECT_NEAR(total, 1, 1e-4);
  }
}

INSTANTIATE_TEST_SUITE_P(Mcts, EveryPolicy,
                         testing::Values(MctsPolicy::kGumbel, MctsPolicy::kPuct, MctsPolicy::kUct));

TEST(Mcts, LooksBeyondItsCandidatesOnceTheyAreProvenLost) {
  const auto variant = LoadVariant("chess");
  // All but a few moves allow Ra1, which mates.
  const auto position = variant->Parse("r3k3/8/8/8/8/7P/5PPP/7K w - -");
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Answer answer = Ask(*MakeMcts(*variant, {.considered = 1}, 3000), *position, {}, seed);
    EXPECT_THAT(position->ActionText(answer.action), testing::AnyOf("g2g3", "g2g4", "h1g1"));
  }
}

TEST(Mcts, AReusedTreeFollowsTheOutcomeThatWasRolled) {
  const auto variant = LoadVariant("riisfeldt");
  for (const int damage : {0, 1}) {
    const auto position = variant->Parse("4k3/p7/8/3q4/8/8/3Q3P/K7 w - -");
    const auto agent = MakeMcts(*variant, {}, 500);
    const Answer first = Ask(*agent, *position);
    ASSERT_EQ(position->ActionText(first.action), "d2d5");
    position->Apply(first.action, Outcome::Damage(damage));
    const Answer reused = Ask(*agent, *position);
    EXPECT_GT(VisitsOf(reused), 510U);
    agent->NewGame();
    const Answer fresh = Ask(*agent, *position);
    EXPECT_EQ(VisitsOf(fresh), 500U);
    EXPECT_NEAR(reused.white_value, fresh.white_value, 0.1);
  }
}

TEST(Mcts, ReusesItsTreeAfterAnAnswerButNotInAnotherPosition) {
  const auto variant = LoadVariant("chess");
  const auto position = StartOf(*variant, 1, 0);
  const auto agent = MakeMcts(*variant, {}, 4000);
  const std::vector<Step> line = Ask(*agent, *position).lines[0].steps;
  for (const Step step : {line.at(0), line.at(1)}) position->Apply(step.action, step.outcome);
  EXPECT_GT(VisitsOf(Ask(*agent, *position)), 4000U);
  EXPECT_EQ(VisitsOf(Ask(*agent, *StartOf(*variant, 1, 0))), 4000U);
}

// Notes the leaves of each batch, and finds them all level.
class Spy final : public BatchEvaluator {
 public:
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    std::set<std::vector<uint16_t>> different;
    for (size_t i = 0; i < leaves.size(); ++i) {
      different.emplace(leaves.FeaturesOf(i).begin(), leaves.FeaturesOf(i).end());
    }
    different_leaves.push_back(different.size());
    predictions.mover_values.assign(leaves.size(), 0);
    predictions.logits.assign(leaves.keys.size(), 0);
  }

  mutable std::vector<size_t> different_leaves;
};

Decision DecideInBatches(Agent& agent, LeafQueue& queue, const Position& position) {
  Rng rng(1);
  Decision decision;
  while (!agent.Decide({position, rng, {}}, decision)) queue.Flush();
  return decision;
}

TEST(Mcts, WaitingSimulationsGoDifferentWaysForBothColours) {
  const auto variant = LoadVariant("chess");
  for (const char* opening : {"", "e2e4"}) {
    const auto position = StartOf(*variant, 1, 0);
    PlaySteps(*position, opening);
    const Spy spy;
    LeafQueue queue(spy);
    const auto agent =
        variant->MakeAgent({.algorithm = MctsOptions{.policy = MctsPolicy::kPuct, .batch = 8},
                            .budget = {.nodes = 64},
                            .queue = &queue});
    DecideInBatches(*agent, queue, *position);
    EXPECT_THAT(spy.different_leaves, testing::ElementsAre(1, 8, 8, 8, 8, 8, 8, 8, 8));
  }
}

// The net at hand is updated incrementally, and the queue's is computed afresh.
TEST(Mcts, PlaysTheSameWithANetAtHandAsThroughAQueue) {
  const auto variant = LoadVariant("d-chess+xd6h");
  const auto net = std::make_shared<SparseNet>(test::RandomModel(*variant, 1, 96));
  LeafQueue queue(*net);
  SearchConfig config = {.algorithm = MctsOptions{.batch = 4}, .budget = {.nodes = 60}, .net = net};
  const auto local = variant->MakeAgent(config);
  config.queue = &queue;
  const auto queued = variant->MakeAgent(config);
  OutcomeList outcomes;
  Rng dice(2);
  for (const auto position = StartOf(*variant, 1, 0); !position->Judge().IsOver();) {
    const Decision expected = DecideInBatches(*queued, queue, *position);
    const Answer found = Ask(*local, *position);
    ASSERT_EQ(found.action, expected.action) << position->Text();
    ASSERT_EQ(found.white_value, expected.white_value) << position->Text();
    position->Outcomes(found.action, outcomes);
    position->Apply(found.action, outcomes[outcomes.Roll(dice)].outcome);
  }
}

TEST(Mcts, StopsWhenCancelledAmongThirtyQueens) {
  const auto variant = LoadVariant("shecs+riisfeldt");
  const auto position = variant->Parse("qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - -");
  std::stop_source source;
  uint64_t nodes_at_stop = 0;
  const Request request = {.on_lines = [&](const Decision& so_far, const auto& /*lines*/) {
    if (source.request_stop()) nodes_at_stop = so_far.nodes;
  }};
  Rng rng(1);
  Decision decision;
  const auto agent = MakeMcts(*variant, {}, 0);
  dynamic_cast<SearchAgent&>(*agent).Attach(request);
  agent->Decide({*position, rng, source.get_token()}, decision);
  EXPECT_EQ(decision.nodes, nodes_at_stop + 1);
}

}  // namespace
}  // namespace alea
