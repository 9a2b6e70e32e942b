#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/play/core_limits.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using test::Refuses;

TEST(Series, GamesDoNotDependOnTheThreads) {
  const auto variant = LoadVariant("chess960+riisfeldt");
  for (const char* agent :
       {"random", "minimax:depth=2", "mcts:sims=16", "mcts:sims=2,eval=rollout"}) {
    const std::vector<v1::Game> alone = test::PlayGames(*variant, agent, 9, 1);
    const std::vector<v1::Game> together = test::PlayGames(*variant, agent, 9, 3);
    ASSERT_EQ(together.size(), 9U);
    for (size_t i = 0; i < alone.size(); ++i) {
      EXPECT_EQ(alone[i].SerializeAsString(), together[i].SerializeAsString()) << agent;
      EXPECT_NO_THROW(Replay(*variant, together[i]));
    }
  }
}

TEST(Series, AStopLeavesOnlyWholeGames) {
  const auto variant = LoadVariant("riisfeldt");
  const AgentSpec agent = ParseAgent("mcts:sims=8", *variant);
  const auto fixture = [](uint64_t n) { return Fixture{.index = n}; };
  std::stop_source stop;
  int received = 0;
  PlaySeries({*variant, agent, agent, 1'000'000, fixture, 2}, stop.get_token(),
             [&](const PlayedGame& game) {
               EXPECT_NO_THROW(Replay(*variant, game.record));
               if (++received == 5) stop.request_stop();
             });
  EXPECT_GE(received, 5);
  EXPECT_LT(received, 2000);
}

TEST(Series, AFailureEndsItAndIsPassedOn) {
  const auto variant = LoadVariant("riisfeldt");
  const AgentSpec agent = ParseAgent("random", *variant);
  const auto fixture = [](uint64_t n) { return Fixture{.index = n}; };
  EXPECT_THROW(PlaySeries({*variant, agent, agent, 1'000'000'000, fixture, 2}, {},
                          [](const PlayedGame&) { throw Error("the disk is full"); }),
               Error);
}

TEST(Series, AnEndlessGameIsRefused) {
  // Nobody can move, so each of 27 battles lasts until it is drawn.
  const auto variant =
      LoadVariant("pawngeon", {"content.builtin=false", "units.me.rank=hero", "units.rat.weights=1",
                               "units.king={rank='boss', weights=1}", "rooms.battle.monsters=1",
                               "run={hero='me', rooms=32}", "rules.max_plies=60000"});
  EXPECT_THAT([&] { test::PlayGames(*variant, "random", 1); }, Refuses("1,000,000 plies"));
}

TEST(AgentSpec, MistakesAreNamed) {
  const auto variant = LoadVariant("riisfeldt");
  const std::vector<std::array<const char*, 2>> cases = {
      {"mtcs", "nearest is 'mcts'"},
      {"mcts:sim=3", "nearest is 'sims'"},
      {"mcts:sims=0", "sims must be a whole number"},
      {"mcts:sims=3,sims=4", "given twice"},
      {"mcts:200", "not key=value"},
      {"mcts:ms=nan", "ms must be a number"},
      {"minimax:plain=maybe", "true or false"},
      {"minimax:eval=materal", "nearest is 'material'"},
      {"random:depth=1", "takes none"}};
  for (const auto& bad : cases) EXPECT_THAT([&] { ParseAgent(bad[0], *variant); }, Refuses(bad[1]));
  EXPECT_THAT([&] { ParseAgent("random:" + std::string(4096, ','), *variant); },
              Refuses("limit of 4,096 bytes"));
}

TEST(Threads, FollowTheTightestQuota) {
  const test::TempFolder root;
  root.Write("cpu.max", "max 100000\n");
  EXPECT_EQ(CgroupCores(root.path(), "/job/step"), std::nullopt);
  root.Write("job/cpu.max", "250000 100000\n");
  root.Write("job/step/cpu.max", "800000 100000\n");
  EXPECT_EQ(CgroupCores(root.path(), "/job/step"), 3);
  EXPECT_EQ(CpuGroupIn("0::/job/step\n"), "/job/step");
  EXPECT_EQ(CpuGroupIn("0::/\n2:cpuset:/a\n1:cpu,cpuacct:/job\n"), "/cpu/job");
  ::setenv("SLURM_CPUS_PER_TASK", "1", 1);
  EXPECT_EQ(DefaultThreads(), 1);
  ::unsetenv("SLURM_CPUS_PER_TASK");
}

}  // namespace
}  // namespace alea
