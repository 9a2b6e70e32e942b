#include "alea/selfplay/records/shard.h"

#include <vector>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/shard_folder.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

TEST(Backlog, ListsWhatIsLeftInWhateverOrderGamesArePlayed) {
  Backlog backlog({1, 3}, 61);
  std::vector<uint64_t> left;
  for (uint64_t index = 1; index < 61; index += 3) left.push_back(index);
  Rng rng(1);
  while (!left.empty()) {
    const uint64_t index = rng.Below(70);
    ASSERT_EQ(backlog.MarkPlayed(index), std::erase(left, index) == 1);
    ASSERT_EQ(backlog.left(), left.size());
    for (size_t n = 0; n < left.size(); ++n) ASSERT_EQ(backlog.IndexOf(n), left[n]);
  }
  EXPECT_EQ(backlog.played(), 20U);
}

TEST(Backlog, AGapTakesNoMemory) {
  constexpr uint64_t kGames = 1'000'000'000'000'000;
  Backlog backlog({}, kGames);
  EXPECT_TRUE(backlog.MarkPlayed(kGames - 2));
  EXPECT_EQ(backlog.IndexOf(kGames - 2), kGames - 1);
}

TEST(ShardFolder, HoldsTheRulesOfADungeon) {
  const test::TempFolder folder;
  ShardPlan plan = {LoadVariant("pawngeon", {R"(name=a\b""")"})->rules().toml, "random", "random"};
  Backlog backlog({}, 1);
  OpenShard(folder.path(), plan, backlog, {});
  EXPECT_NO_THROW(CheckShardFolder(folder.path(), plan));
  plan.rules += '\n';
  EXPECT_THAT([&] { CheckShardFolder(folder.path(), plan); }, test::Refuses("its rules differ"));
}

TEST(ShardFolder, IsRefusedOnlyToAnotherEvaluatorThanItNames) {
  const test::TempFolder folder;
  ShardPlan plan = {LoadVariant("chess")->rules().toml, "minimax", "minimax"};
  Backlog backlog({}, 1);
  OpenShard(folder.path() / "unnamed", plan, backlog, {});
  plan.black_evaluator = "classic";
  OpenShard(folder.path() / "named", plan, backlog, {});
  EXPECT_NO_THROW(CheckShardFolder(folder.path() / "unnamed", plan));
  EXPECT_NO_THROW(CheckShardFolder(folder.path() / "named", plan));
  plan.black_evaluator = "material";
  EXPECT_THAT([&] { CheckShardFolder(folder.path() / "named", plan); },
              test::Refuses("black_evaluator is 'classic' there"));
}

}  // namespace
}  // namespace alea
