#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/tests/support/games.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

// With a lambda of 1, from the results of the battles alone.
void ExpectDiscountedResults(const std::string& explorer, float discount) {
  const auto variant = LoadVariant("pawngeon", {"run.explorer=" + explorer});
  const v1::Game run = test::PlayGames(*variant, "minimax:depth=2", 1).front();
  std::vector<float> results;
  std::vector<std::pair<Player, size_t>> plies;
  Replay(*variant, run, [&](const Position& position, int /*ply*/, Step /*step*/) {
    if (position.EpisodeResult() != Result::kUnfinished) {
      results.push_back(WhiteValue(position.EpisodeResult()));
    }
    plies.emplace_back(position.ToAct(), results.size());
  });
  const bool stalled = ResultOf(run) == Result::kDraw && discount > 0;
  results.push_back(stalled ? -1 : WhiteValue(ResultOf(run)));
  ASSERT_GE(results.size(), 5U);
  for (size_t battle = results.size() - 1; battle-- > 0;) {
    results[battle] = (1 - discount) * results[battle] + discount * results[battle + 1];
  }
  const std::vector<float> values = SamplesOf(*variant, run, 1).mover_values;
  ASSERT_EQ(values.size(), plies.size());
  for (size_t ply = 0; ply < plies.size(); ++ply) {
    ASSERT_NEAR(values[ply], ValueFor(plies[ply].first, results[plies[ply].second]), 1e-5) << ply;
  }
}

TEST(RunTargets, UnderAnExplorerEachBattleEndsInItsOwnResult) {
  ExpectDiscountedResults("thorough", 0);
}

TEST(RunTargets, OtherwiseTheLaterBattlesCountToo) { ExpectDiscountedResults("agent", 0.9f); }

}  // namespace
}  // namespace alea
