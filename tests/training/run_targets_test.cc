#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/tests/support/games.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

TEST(RunTargets, EachBattleEndsInItsOwnResult) {
  const auto variant = LoadVariant("pawngeon");
  const v1::Game run = test::PlayGames(*variant, "minimax:depth=2", 1).front();
  std::vector<float> expected;
  std::vector<Player> movers;
  const auto end_battle = [&](Result result) {
    while (expected.size() < movers.size()) {
      expected.push_back(ValueFor(movers[expected.size()], WhiteValue(result)));
    }
  };
  int battles = 1;
  Replay(*variant, run, [&](const Position& position, int /*ply*/, Step /*step*/) {
    if (position.EpisodeResult() != Result::kUnfinished) {
      end_battle(position.EpisodeResult());
      ++battles;
    }
    movers.push_back(position.ToAct());
  });
  end_battle(ResultOf(run));
  EXPECT_GE(battles, 5);
  EXPECT_EQ(SamplesOf(*variant, run, 1).mover_values, expected);
}

}  // namespace
}  // namespace alea
