#include "alea/tests/support/conformance.h"

#include <cmath>
#include <memory>
#include <set>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/search_config.h"
#include "alea/tests/support/helpers.h"

namespace alea::test {
namespace {

std::vector<ActionCode> CodesOf(const Position& position) {
  return {position.Actions().begin(), position.Actions().end()};
}

void ExpectSoundOutcomes(const Position& position) {
  std::set<std::string> after_shared;
  OutcomeList outcomes;
  uint64_t steps = 0;
  for (size_t action = 0; action < position.Actions().size(); ++action) {
    position.Outcomes(action, outcomes);
    steps += outcomes.size();
    Fraction total;
    std::set<std::string> reached;
    for (const Branch& branch : outcomes) {
      ASSERT_GT(branch.weight, 0U);
      total = total + outcomes.Chance(branch);
      EXPECT_NEAR(branch.probability, outcomes.Chance(branch).ToDouble(), 1e-6);
      if (!branch.outcome.IsAttack()) continue;
      const std::unique_ptr<Position> next = position.Clone();
      next->Apply(action, branch.outcome);
      // A run has then left the battle whose states the outcomes tell apart.
      if (next->EpisodeResult() != Result::kUnfinished) continue;
      EXPECT_TRUE(reached.insert(next->Text()).second) << "two outcomes give " << next->Text();
      if (branch.shared) after_shared.insert(next->Text());
    }
    EXPECT_EQ(total, Fraction(1)) << position.ActionText(action);
  }
  EXPECT_LE(after_shared.size(), 1U);
  EXPECT_EQ(position.Perft(1), steps);
}

void ExpectTextRoundTrips(const Variant& variant, const Position& position) {
  const std::unique_ptr<Position> read = variant.Parse(position.Text());
  EXPECT_EQ(read->Text(), position.Text());
  EXPECT_EQ(read->ToAct(), position.ToAct());
  EXPECT_EQ(CodesOf(*read), CodesOf(position));
  const std::vector<ActionCode> codes = CodesOf(position);
  EXPECT_EQ(std::set(codes.begin(), codes.end()).size(), codes.size());
  for (size_t action = 0; action < codes.size(); ++action) {
    EXPECT_EQ(position.FindAction(position.ActionText(action)), action);
  }
}

void ExpectEncodingInRange(const Encoding& encoding, const Position& position) {
  LeafBatch batch;
  position.Encode(batch);
  EXPECT_EQ(batch.keys.size(), position.Actions().size());
  for (const uint16_t feature : batch.features) EXPECT_LT(feature, encoding.features);
  for (const PolicyKey key : batch.keys) {
    EXPECT_LT(key.slot, encoding.slots);
    EXPECT_LT(key.action_class, encoding.classes);
  }
}

std::vector<std::unique_ptr<Agent>> EveryAgent(const Variant& variant) {
  std::vector<SearchConfig> configs = {
      {.net = std::make_shared<SparseNet>(RandomModel(variant, 1))}};
  for (const std::string_view name : variant.Heuristics()) {
    configs.push_back({.heuristic = std::string(name)});
  }
  std::vector<std::unique_ptr<Agent>> agents;
  for (SearchConfig& config : configs) {
    config.budget.nodes = 24;
    config.algorithm = MinimaxOptions{};
    agents.push_back(variant.MakeAgent(config));
    config.algorithm = MctsOptions{};
    agents.push_back(variant.MakeAgent(config));
  }
  return agents;
}

void ExpectLegalDecision(Agent& agent, const Position& position, Rng& rng) {
  Decision decision;
  ASSERT_TRUE(agent.Decide({position, rng, {}}, decision));
  EXPECT_LT(decision.action, position.Actions().size());
  EXPECT_LE(std::abs(decision.white_value), 1.0f);
}

}  // namespace

void ExpectConformance(const Variant& variant, int games) {
  EXPECT_EQ(LoadStoredVariant(variant.rules().toml, "test")->rules().toml, variant.rules().toml);
  EXPECT_EQ(std::ssize(variant.encoding().groups), variant.encoding().features);
  const std::vector<std::unique_ptr<Agent>> agents = EveryAgent(variant);
  OutcomeList outcomes;
  for (int index = 0; index < games; ++index) {
    Rng rng(index);
    const std::unique_ptr<Position> position = StartOf(variant, 1, index);
    for (int ply = 0; !position->Judge().IsOver(); ++ply) {
      SCOPED_TRACE(position->Text());
      ASSERT_FALSE(position->Actions().empty());
      ExpectSoundOutcomes(*position);
      ExpectEncodingInRange(variant.encoding(), *position);
      if (ply < 4 || ply % 5 == 0) {
        ExpectTextRoundTrips(variant, *position);
        ExpectLegalDecision(*agents[rng.Below(agents.size())], *position, rng);
      }
      const size_t action = rng.Below(position->Actions().size());
      position->Outcomes(action, outcomes);
      const Outcome outcome = outcomes[outcomes.Roll(rng)].outcome;
      const Step read = ParseStep(*position, FormatStep(*position, {action, outcome}));
      ASSERT_TRUE(read.action == action && read.outcome == outcome);
      position->Apply(action, outcome);
      if (testing::Test::HasFailure()) return;
    }
    EXPECT_TRUE(position->Actions().empty());
    EXPECT_STRNE(position->Judge().reason, "");
  }
}

}  // namespace alea::test
