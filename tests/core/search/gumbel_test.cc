// The expected values follow from the formulas of Danihelka and others, "Policy improvement by
// planning with Gumbel" (2022), in which sigma(q) = (50 + the most visits) * scale * q.

#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/core/search/mcts/gumbel_root.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/search.h"

namespace alea {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pair;

// How many of the 20 first moves of chess get each number of visits.
std::map<uint32_t, int> HalvingSchedule(uint64_t simulations, int considered, int batch) {
  const auto variant = LoadVariant("chess");
  const auto agent =
      variant->MakeAgent({.algorithm = MctsOptions{.considered = considered, .batch = batch},
                          .budget = {.nodes = simulations},
                          .heuristic = "classic"});
  std::map<uint32_t, int> actions;
  for (const ActionReport& report : test::Ask(*agent, *StartOf(*variant, 1, 0)).reports) {
    ++actions[report.visits];
  }
  return actions;
}

// Each of log2(m) phases gives each remaining action floor(n / (log2(m) * remaining)) visits.
TEST(Gumbel, HalvesOnThePapersSchedule) {
  for (const int batch : {1, 5}) {
    // 1 visit for each of 16, 2 more for 8, 4 more for 4, and 8 more for 2.
    EXPECT_THAT(HalvingSchedule(64, 16, batch),
                ElementsAre(Pair(0, 4), Pair(1, 8), Pair(3, 4), Pair(7, 2), Pair(15, 2)));
    // 4 for each of 8, 8 more for 4, and 16 more for 2.
    EXPECT_THAT(HalvingSchedule(96, 8, batch),
                ElementsAre(Pair(0, 12), Pair(4, 4), Pair(12, 2), Pair(28, 2)));
    // 3, 6, 12 and 25 would leave 6 unspent. What a phase leaves goes to the next: 3, 6, 13, 26.
    EXPECT_THAT(HalvingSchedule(200, 16, batch),
                ElementsAre(Pair(0, 4), Pair(3, 8), Pair(9, 4), Pair(22, 2), Pair(48, 2)));
  }
}

TEST(Gumbel, DrawsItsCandidatesFromThePriorWithoutReplacement) {
  const std::array logits = {std::log(0.5f), std::log(0.3f), std::log(0.2f)};
  GumbelRoot root({});
  Rng rng(1);
  std::array<double, 3> left_out{};
  for (int i = 0; i < 20'000; ++i) {
    root.Reset(logits, 2, rng);
    ++left_out[3 - root.candidates()[0] - root.candidates()[1]];
  }
  // Either of the other two may be drawn first.
  const std::array expected = {0.3 * 0.2 / 0.7 + 0.2 * 0.3 / 0.8, 0.5 * 0.2 / 0.5 + 0.2 * 0.5 / 0.8,
                               0.5 * 0.3 / 0.5 + 0.3 * 0.5 / 0.7};
  EXPECT_TRUE(test::FitsDistribution(left_out, expected));
}

TEST(Gumbel, KeepsTheActionsWithTheBestLogitPlusSigma) {
  // The priors are 9 to 1 and sigma(q) is 6q, so a value makes up for them from ln(9) / 6 = 0.366.
  for (const auto& [value, best] : {std::pair(0.36f, 0), std::pair(0.37f, 1)}) {
    GumbelRoot root({.scale = 0.1f, .noise = 0});
    Rng rng(1);
    root.Reset(std::array{std::log(0.9f), std::log(0.1f)}, 2, rng);
    root.Update(0, 0, 10);
    root.Update(1, value, 10);
    EXPECT_EQ(root.Choice(), best);
    root.Halve();
    EXPECT_THAT(root.candidates(), ElementsAre(best));
  }
}

TEST(Gumbel, TheImprovedPolicyCompletesTheValuesAndHasNoNoise) {
  GumbelRoot root({.scale = 0.1f});
  Rng rng(1);
  root.Reset(std::array{std::log(0.5f), std::log(0.3f), std::log(0.2f)}, 3, rng);
  root.Update(0, 0.2f, 3);
  root.Update(1, -0.1f, 1);
  std::array<ActionReport, 3> reports{};
  root.ImprovePolicy(0.1f, reports);
  // v_mix = (0.1 + 4 * (0.5 * 0.2 - 0.3 * 0.1) / 0.8) / 5 = 0.09, and sigma(q) = 5.3q. So the
  // policy is as 0.5 exp(1.06) to 0.3 exp(-0.53) to 0.2 exp(0.477).
  EXPECT_NEAR(reports[0].policy, 0.74314, 1e-4);
  EXPECT_NEAR(reports[1].policy, 0.09093, 1e-4);
  EXPECT_NEAR(reports[2].policy, 0.16593, 1e-4);
}

// Whoever is to act stands at 0.25, and every action is as likely.
class MoverIsAhead final : public BatchEvaluator {
 public:
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    predictions.mover_values.assign(leaves.size(), 0.25f);
    predictions.logits.assign(leaves.keys.size(), 0);
  }
};

TEST(Gumbel, ASearchGivesTheMoversTargetForEitherColour) {
  const auto variant = LoadVariant("chess");
  for (const char* opening : {"", "e2e4"}) {
    const auto position = StartOf(*variant, 1, 0);
    PlaySteps(*position, opening);
    const MoverIsAhead evaluator;
    LeafQueue queue(evaluator);
    const auto agent = variant->MakeAgent({.algorithm = MctsOptions{.considered = 4, .scale = 0.1f},
                                           .budget = {.nodes = 4},
                                           .queue = &queue});
    Rng rng(1);
    Decision decision;
    while (!agent->Decide({*position, rng, {}}, decision)) queue.Flush();
    // 4 moves have q = -0.25, and 16 have v_mix = (0.25 - 4 * 0.25) / 5 = -0.15. sigma(q) = 5.1q.
    ASSERT_EQ(decision.reports.size(), 20U);
    for (const ActionReport& report : decision.reports) {
      EXPECT_THAT(report.policy, FloatNear(report.visits > 0 ? 0.032632f : 0.054342f, 1e-5f));
    }
  }
}

}  // namespace
}  // namespace alea
