#include <array>
#include <atomic>
#include <future>
#include <latch>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "alea/core/eval/net.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/server/batcher.h"
#include "alea/service/server/gate.h"
#include "alea/service/worker/outbox.h"
#include "alea/tests/support/together.h"

namespace alea {
namespace {

using test::kThreads;
using test::Together;

constexpr double kForever = 1e6;
constexpr int kMostHeld = 256;

const Caller& Gone() {
  static const Caller gone{[] { return true; }};
  return gone;
}

template <typename Condition>
void WaitUntil(Condition condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

// Answers with each leaf's first feature and each action's slot, once `open` is counted down.
struct Echo final : BatchEvaluator {
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    open.wait();
    answered += leaves.size();
    predictions = {};
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      predictions.mover_values.push_back(leaves.FeaturesOf(leaf).front());
      for (const PolicyKey key : leaves.KeysOf(leaf)) predictions.logits.push_back(key.slot);
    }
  }

  std::latch open{1};
  mutable std::atomic<size_t> answered = 0;
};

// `count` leaves, whose one feature and two slots are all `mark`.
LeafBatch Leaves(size_t count, uint16_t mark) {
  LeafBatch leaves;
  const std::vector<PolicyKey> keys(2, {mark, 0});
  while (leaves.size() < count) leaves.Add({&mark, 1}, keys);
  return leaves;
}

class Batches : public testing::Test {
 protected:
  // The first call occupies the batcher's thread.
  Batches() {
    Ask(1);
    WaitUntil([&] { return batcher_.totals().passes == 1; });
  }

  void Ask(size_t count) {
    const auto mark = static_cast<uint16_t>(callers_.size());
    callers_.emplace_back([this, count, mark] {
      Predictions answers;
      batcher_.Evaluate(echo_, Leaves(count, mark), answers, {});
      EXPECT_EQ(answers.mover_values, std::vector<float>(count, mark));
      EXPECT_EQ(answers.logits, std::vector<float>(2 * count, mark));
    });
  }

  void Finish() {
    echo_.open.count_down();
    callers_.clear();
  }

  Echo echo_;
  Batcher batcher_{[] { return 1; }};
  std::vector<std::jthread> callers_;
};

TEST_F(Batches, ThatWaitShareAPassAndGetTheirOwnAnswers) {
  for (const size_t count : {3, 1, 6}) Ask(count);
  WaitUntil([&] { return batcher_.totals().queued_leaves == 10; });
  Finish();
  EXPECT_EQ(batcher_.totals().requests, 4);
  EXPECT_EQ(batcher_.totals().passes, 2);
}

TEST_F(Batches, LeaveWithTheirCallerAndAreRefusedByAFullQueue) {
  Predictions answers;
  EXPECT_THROW(batcher_.Evaluate(echo_, Leaves(5, 0), answers, Gone()), Unreachable);
  Ask(kMaxQueuedLeaves);
  WaitUntil([&] { return batcher_.totals().queued_leaves == kMaxQueuedLeaves; });
  EXPECT_THROW(batcher_.Evaluate(echo_, Leaves(1, 0), answers, {}), Busy);
  Finish();
}

TEST(Batcher, GivesEachOfManyCallersItsOwnAnswersOrItsOwnFailure) {
  constexpr int kCalls = 300;
  std::array<Echo, 2> echoes;
  for (Echo& echo : echoes) echo.open.count_down();
  const DelegatingNet broken({}, {}, [](const LeafBatch&, Predictions&) { throw Error("broken"); });
  Batcher batcher([] { return 2; });
  std::atomic<size_t> asked = 0;
  Together([&](int thread) {
    for (int call = 0; call < kCalls; ++call) {
      const auto mark = static_cast<uint16_t>(call * kThreads + thread);
      const LeafBatch leaves = Leaves(1 + call % 5, mark);
      Predictions answers;
      if (call % 10 == thread) {
        EXPECT_THROW(batcher.Evaluate(broken, leaves, answers, {}), Error);
        continue;
      }
      asked += leaves.size();
      batcher.Evaluate(echoes[call % 2], leaves, answers, {});
      EXPECT_EQ(answers.mover_values, std::vector<float>(leaves.size(), mark));
      EXPECT_EQ(answers.logits, std::vector<float>(leaves.keys.size(), mark));
    }
  });
  EXPECT_EQ(batcher.totals().requests, kThreads * kCalls);
  EXPECT_EQ(batcher.totals().queued_leaves, 0U);
  EXPECT_EQ(echoes[0].answered + echoes[1].answered, asked);
}

TEST(Gate, LetsOneInAtATimeAndKeepsNoPlaceForThoseWhoLeft) {
  constexpr int kTries = 300;
  Gate gate("searches", 1, kThreads / 2);
  // Only the gate guards it.
  int admitted = 0;
  std::atomic<int> turned_away = 0;
  Together([&](int thread) {
    for (int n = 0; n < kTries; ++n) {
      try {
        const Gate::Pass pass = gate.Enter(thread == 0 ? Gone() : Caller());
        const int before = admitted;
        std::this_thread::yield();
        admitted = before + 1;
      } catch (const Error&) {
        ++turned_away;
      }
    }
  });
  EXPECT_GT(admitted, 0);
  EXPECT_EQ(admitted + turned_away, kThreads * kTries);
  EXPECT_EQ(gate.inside() + gate.waiting(), 0);
}

TEST(Gate, QueuesSomeAndRefusesTheRest) {
  Gate gate("searches", 1, 1);
  Gate::Pass first = gate.Enter({});
  EXPECT_THROW(gate.Enter(Gone()), Unreachable);
  std::future<Gate::Pass> second = std::async(std::launch::async, [&] { return gate.Enter({}); });
  WaitUntil([&] { return gate.waiting() == 1; });
  EXPECT_THROW(gate.Enter({}), Busy);
  first.reset();
  EXPECT_NE(second.get(), nullptr);
  EXPECT_EQ(gate.inside(), 0);
}

TEST(Outbox, HasNoRoomWhileItIsFullOrStalled) {
  v1::SubmitGamesRequest games;
  for (int i = 0; i < kMostHeld; ++i) {
    games.mutable_batch()->add_games()->mutable_actions()->Resize(100, 0);
  }
  Outbox outbox(kMostHeld);
  outbox.Add(games);
  EXPECT_FALSE(outbox.WaitForRoom(0, {}));
  const int first = outbox.Next({})->batch().games_size();
  EXPECT_LT(first, kMostHeld);
  EXPECT_EQ(outbox.held(), kMostHeld);
  outbox.Settle(first);
  EXPECT_TRUE(outbox.WaitForRoom(0, {}));
  outbox.Stall();
  EXPECT_FALSE(outbox.WaitForRoom(0, {}));
}

TEST(Outbox, HandsOverEachGameOnceAndUnderItsOwnRun) {
  constexpr int kGames = 400;
  Outbox outbox(kMostHeld);
  std::vector<int> received(kThreads * kGames);
  std::jthread sender([&](const std::stop_token& stop) {
    for (int parcels = 0; const auto parcel = outbox.Next(stop); ++parcels) {
      for (const v1::Game& game : parcel->batch().games()) {
        EXPECT_EQ(parcel->run_id(), std::to_string(game.index() % 2));
        ++received.at(game.index());
      }
      if (parcels % 3 == 0) outbox.Stall();
      outbox.Settle(parcel->batch().games_size());
    }
  });
  Together([&](int thread) {
    for (int n = 0; n < kGames; ++n) {
      EXPECT_TRUE(outbox.WaitForRoom(kForever, {}));
      v1::SubmitGamesRequest games;
      games.set_run_id(std::to_string(thread % 2));
      games.mutable_batch()->add_games()->set_index(n * kThreads + thread);
      outbox.Add(games);
      EXPECT_LT(outbox.held(), kMostHeld + kThreads);
    }
  });
  EXPECT_TRUE(outbox.WaitUntilEmpty(kForever, {}));
  sender = {};
  EXPECT_THAT(received, testing::Each(1));
}

}  // namespace
}  // namespace alea
