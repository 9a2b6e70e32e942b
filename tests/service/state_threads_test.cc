// What a server's calls share, from several threads at once.

#include <atomic>
#include <string>

#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/service/rpc/backoff.h"
#include "alea/service/server/game_catalog.h"
#include "alea/service/server/model_registry.h"
#include "alea/service/server/worker_registry.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/together.h"

namespace alea {
namespace {

using test::kThreads;
using test::Together;

TEST(ModelRegistry, KeepsWhatWasPinnedAndNeverGoesBack) {
  const auto variant = LoadVariant("chess");
  Model model = test::RandomModel(*variant, 1, 16);
  ModelRegistry registry;
  registry.Publish(model);
  // No more than stay on offer.
  constexpr int64_t kLastStep = 15;
  Together([&](int thread) {
    while (thread == 0 && model.info.steps < kLastStep) {
      model.info.id = std::to_string(++model.info.steps);
      registry.Publish(model);
    }
    for (int64_t latest = 0; latest < kLastStep; std::this_thread::yield()) {
      const ModelRegistry::Entry pinned = registry.Pin(registry.Newest());
      EXPECT_GE(pinned->info().steps, latest);
      latest = pinned->info().steps;
      EXPECT_EQ(registry.Find(pinned->info().id), pinned);
      EXPECT_GE(registry.All().at(0)->info().steps, latest);
    }
  });
}

TEST(GameCatalog, GivesEachCallerItsOwnRulesWhileItsCacheTurnsOver) {
  const ModelRegistry registry;
  const GameCatalog games(registry);
  Together([&](int thread) {
    for (int n = 0; n < 20; ++n) {
      const std::string limit = fmt::format("max_plies = {}\n", 100 + 5 * thread + n);
      v1::GameSpec spec;
      spec.set_name("chess");
      spec.add_overrides("rules." + limit);
      EXPECT_THAT(games.Find(spec)->rules().toml, testing::HasSubstr(limit));
    }
  });
}

TEST(WorkerRegistry, CountsEachGameOnceAndGreetsEachWorkerOnce) {
  constexpr int kWorkers = 50;
  WorkerRegistry registry;
  std::atomic<int> greeted = 0;
  Together([&](int /*thread*/) {
    for (int worker = 0; worker < kWorkers; ++worker) {
      greeted += registry.Note(std::to_string(worker), 1, 10) ? 1 : 0;
      EXPECT_GT(std::ssize(registry.Workers()), worker);
    }
  });
  EXPECT_EQ(greeted, kWorkers);
  for (const WorkerStatus& worker : registry.Workers()) {
    EXPECT_EQ(worker.games, kThreads);
    EXPECT_EQ(worker.positions, 10 * kThreads);
  }
}

TEST(Backoff, NeverAsksForMoreThanASecond) {
  Backoff backoff;
  Together([&](int thread) {
    for (int n = 0; n < 200; ++n) {
      thread == 0 ? backoff.Succeed() : backoff.Fail();
      EXPECT_LE(backoff.SecondsLeft(), 1);
    }
  });
  backoff.Succeed();
  EXPECT_EQ(backoff.SecondsLeft(), 0);
}

}  // namespace
}  // namespace alea
