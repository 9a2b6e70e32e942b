#include <algorithm>
#include <vector>

#include <gtest/gtest.h>

#include "alea/core/eval/evaluators.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/search/mcts/mcts.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/search.h"

namespace alea {
namespace {

// White may resign, or stake the game on a roll that it wins at 3/8. Before that, White
// acts twice in a row and Black once, and each may resign then too.
struct Gamble {
  struct State {
    int stage;
    Result result;
  };
  struct Action {
    uint8_t id;
    uint32_t Code() const { return id; }
    bool operator==(const Action&) const = default;
  };
  static constexpr int kMaxActions = 2;
  static constexpr int kLastStage = 3;

  static Player ToAct(const State& state) {
    return state.stage == 2 ? Player::kBlack : Player::kWhite;
  }
  static Verdict Judge(const State& state) { return {state.result, "test"}; }
  static uint64_t Hash(const State& state) { return state.stage; }
  static int ReversiblePlies(const State& /*state*/) { return 0; }
  static int Urgency(const State& /*state*/, Action /*action*/) { return 0; }

  static void LegalActions(const State& /*state*/, FixedList<Action, kMaxActions>& actions) {
    actions.clear();
    actions.push_back({0});
    actions.push_back({1});
  }
  static void Outcomes(const State& state, Action action, OutcomeList& outcomes) {
    if (state.stage < kLastStage || action.id == 0) return outcomes.SetCertain(Outcome::None());
    outcomes.Reset(8);
    outcomes.Add(Outcome::Damage(0), 5);
    outcomes.Add(Outcome::Damage(1), 3);
  }
  static void Apply(State& state, Action action, Outcome outcome) {
    if (action.id == 0) state.result = WinFor(Opponent(ToAct(state)));
    if (outcome.IsAttack())
      state.result = outcome.damage == 1 ? Result::kWhiteWins : Result::kBlackWins;
    ++state.stage;
  }
};
static_assert(Game<Gamble>);

template <typename Search>
Decision SearchGamble(Search& search, int stage, uint64_t seed) {
  Uniform<Gamble> evaluator({});
  Rng rng(seed);
  Decision decision;
  search.Search(evaluator, {stage, Result::kUnfinished}, {}, rng, {}, decision);
  return decision;
}

TEST(Chance, ARollIsWorthItsMeanForEverySeed) {
  const Gamble game;
  Mcts<Gamble> mcts(game, {}, {.nodes = 8}, false);
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Decision decision = SearchGamble(mcts, Gamble::kLastStage, seed);
    EXPECT_EQ(decision.action, 1U);
    EXPECT_FLOAT_EQ(decision.white_value, -0.25f);
    EXPECT_THAT(decision.outcome_white_values, testing::ElementsAre(-1, 1));
  }
}

TEST(Chance, MctsIsRightWhenAPlayerActsTwice) {
  const Gamble game;
  Mcts<Gamble> mcts(game, {}, {.nodes = 4000}, false);
  const Decision decision = SearchGamble(mcts, 0, 1);
  EXPECT_EQ(decision.action, 1U);
  EXPECT_EQ(decision.white_value, -0.25f);
}

Decision Decide(const Variant& variant, const Position& position, const SearchConfig& config) {
  Rng rng(1);
  Decision decision;
  EXPECT_TRUE(variant.MakeAgent(config)->Decide({position, rng, {}}, decision));
  return decision;
}

class Pruning : public testing::TestWithParam<const char*> {};

TEST_P(Pruning, KeepsTheValue) {
  const auto variant = LoadVariant(GetParam());
  const auto net = std::make_shared<SparseNet>(test::RandomModel(*variant, 1));
  uint64_t pruned_nodes = 0;
  uint64_t unpruned_nodes = 0;
  for (int index = 0; index < 16; ++index) {
    Rng rng(index);
    const auto position = StartOf(*variant, 1, index);
    test::PlayAtRandom(*position, 9 * index, rng);
    if (position->Judge().IsOver()) continue;
    SearchConfig config{.net = index % 2 == 0 ? net : nullptr, .heuristic = "material"};
    config.algorithm = MinimaxOptions{.depth = 3, .plain = true};
    const Decision pruned = Decide(*variant, *position, config);
    config.algorithm = MinimaxOptions{.depth = 3, .plain = true, .prune = false};
    const Decision unpruned = Decide(*variant, *position, config);
    EXPECT_NEAR(pruned.white_value, unpruned.white_value, 1e-5) << position->Text();
    pruned_nodes += pruned.nodes;
    unpruned_nodes += unpruned.nodes;
  }
  EXPECT_LT(2 * pruned_nodes, unpruned_nodes);
}

INSTANTIATE_TEST_SUITE_P(Games, Pruning,
                         testing::Values("chess960", "chess960+riisfeldt", "d-chess+riisfeldt",
                                         "shecs+wounds", "chess960+xd6h"));

TEST(Search, TakesAMateInOneAndKeepsToItsBudget) {
  const auto variant = LoadVariant("chess");
  const auto position = variant->Parse("6k1/5ppp/8/8/8/8/8/R3K3 w - -");
  const Decision minimax = Decide(
      *variant, *position, {.algorithm = MinimaxOptions{.depth = 4}, .heuristic = "material"});
  EXPECT_EQ(position->ActionText(minimax.action), "a1a8");
  EXPECT_EQ(minimax.white_value, 1);
  const Decision mcts =
      Decide(*variant, *position,
             {.algorithm = MctsOptions{}, .budget = {.nodes = 200}, .heuristic = "uniform"});
  EXPECT_EQ(position->ActionText(mcts.action), "a1a8");
  EXPECT_LE(mcts.nodes, 200U);
}

TEST(Search, MctsStopsAtItsMemoryLimit) {
  const auto variant = LoadVariant("riisfeldt");
  const Decision decision = Decide(*variant, *StartOf(*variant, 1, 0),
                                   {.algorithm = MctsOptions{.memory_bytes = 1 << 20},
                                    .budget = {.nodes = 1'000'000},
                                    .heuristic = "material"});
  EXPECT_LT(decision.nodes, 10'000U);
}

}  // namespace
}  // namespace alea
