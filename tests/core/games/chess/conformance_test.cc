#include "alea/tests/support/conformance.h"

#include <algorithm>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include "alea/core/games/chess/chess_game.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"

namespace alea::chess {
namespace {

using Combination = std::tuple<std::string_view, std::string_view, std::string_view>;

class BoardConformance : public testing::TestWithParam<Combination> {};

TEST_P(BoardConformance, Holds) {
  const auto [setup, combat, check] = GetParam();
  std::vector<std::string> overrides = {fmt::format("setup.name={}", setup),
                                        fmt::format("rules.check={}", check)};
  if (setup == "book") {
    overrides.push_back("setup.file=" + test::SourcePath("examples/openings.epd").string());
  }
  const std::string game =
      combat == "table" ? test::SourcePath("examples/table.toml").string() : std::string(combat);
  const auto variant = LoadVariant(game, overrides);
  test::ExpectConformance(*variant, 4);
  Rng rng;
  test::ExpectRunningHashesAreFresh(test::GameOf<ChessGame>(*variant->Start(rng)), 4);
}

TEST(RandomAction, DrawsEveryLegalActionEquallyOften) {
  for (const char* name : {"chess960", "shecs+riisfeldt", "transcendental+wounds"}) {
    const auto variant = LoadVariant(name);
    Rng rng(1);
    const ChessGame& game = test::GameOf<ChessGame>(*variant->Start(rng));
    Actions actions;
    OutcomeList outcomes;
    for (State state = game.Start(rng); !game.Judge(state).IsOver();) {
      game.LegalActions(state, actions);
      std::vector<double> counts(actions.size());
      Action drawn{};
      for (size_t i = 0; i < 40 * actions.size(); ++i) {
        drawn = game.RandomAction(state, rng);
        ++counts.at(std::ranges::find(actions, drawn) - actions.begin());
      }
      if (counts.size() > 1) {
        ASSERT_TRUE(test::FitsDistribution(counts, std::vector<double>(counts.size(), 1)))
            << FormatFen(state);
      }
      game.Outcomes(state, drawn, outcomes);
      game.Apply(state, drawn, outcomes[outcomes.Roll(rng)].outcome);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, BoardConformance,
                         testing::Combine(testing::ValuesIn(kSetupNames),
                                          testing::ValuesIn(kCombatNames),
                                          testing::ValuesIn(kCheckNames)),
                         [](const testing::TestParamInfo<Combination>& test) {
                           const Combination& parts = test.param;
                           std::string name =
                               fmt::format("{}_{}_{}", get<0>(parts), get<1>(parts), get<2>(parts));
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace alea::chess
