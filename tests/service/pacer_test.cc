#include "alea/service/learner/pacer.h"

#include <queue>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "alea/core/dice/rng.h"

namespace alea {
namespace {

struct Cluster {
  int cores;
  // The games that they would play, without a boost, for each that the learner can train on.
  double surplus;
};

class Paced : public testing::TestWithParam<Cluster> {};

// The learner needs one unit of time for a game at full reuse.
TEST_P(Paced, SpendsTheSurplusOnSearchAndKeepsTheReuse) {
  const auto [cores, surplus] = GetParam();
  Pacer pacer;
  // The first guess is off by half.
  pacer.Expect(cores, 1.5 * cores / surplus);
  Rng rng(1);
  // When each game under way will end, and its number.
  using Game = std::pair<double, int64_t>;
  std::priority_queue<Game, std::vector<Game>, std::greater<>> playing;
  int64_t assigned = 0;
  int64_t queued = 0;
  const auto assign = [&](double now) {
    playing.emplace(now + (0.5 + rng.Uniform()) * pacer.Boost(queued) * cores / surplus,
                    assigned++);
  };
  while (assigned < cores) assign(0);

  const int64_t settled = 40 * int64_t{std::max(cores, 64)};
  double learner_free = 0;
  double boosts = 0;
  double reuse = 0;
  for (int64_t taken = 0; taken < 2 * settled;) {
    if (const auto [now, number] = playing.top(); queued == 0 || now < learner_free) {
      playing.pop();
      learner_free = std::max(learner_free, now);
      pacer.NoteArrival(assigned - number);
      ++queued;
      assign(now);
      ASSERT_LT(queued, 8 * std::max(cores, 64));
      continue;
    }
    pacer.NoteTaken(--queued);
    learner_free += pacer.ReuseShare(queued);
    if (++taken <= settled) continue;
    boosts += pacer.Boost(queued) / static_cast<double>(settled);
    reuse += pacer.ReuseShare(queued) / static_cast<double>(settled);
  }
  EXPECT_NEAR(boosts / std::max(surplus, 1.0), 1, 0.1);
  EXPECT_GT(reuse, 0.99);
}

TEST(Pacer, AnswersABurstOfWorkersBeforeAnyGameIsBack) {
  Pacer pacer;
  pacer.Expect(4, 5);
  EXPECT_EQ(pacer.Boost(0), 1);
  pacer.Expect(500, 5);
  EXPECT_NEAR(pacer.Boost(0), 100, 20);
  EXPECT_EQ(pacer.in_flight(), 500);
}

INSTANTIATE_TEST_SUITE_P(Clusters, Paced,
                         testing::Values(Cluster{4, 0.5}, Cluster{16, 2}, Cluster{100, 10},
                                         Cluster{1000, 100}));

}  // namespace
}  // namespace alea
