#include "alea/tests/support/conformance.h"

#include <algorithm>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include "alea/core/board/board_game.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"

namespace alea::board {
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
  test::ExpectRunningHashesAreFresh(test::GameOf<BoardGame>(*variant->Start(rng)), 4);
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
}  // namespace alea::board
