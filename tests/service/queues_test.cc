#include <future>
#include <latch>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "alea/service/batcher.h"
#include "alea/service/gate.h"
#include "alea/service/limits.h"

namespace alea {
namespace {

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
    predictions = {};
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      predictions.mover_values.push_back(leaves.FeaturesOf(leaf).front());
      for (const PolicyKey key : leaves.KeysOf(leaf)) predictions.logits.push_back(key.slot);
    }
  }

  std::latch open{1};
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

}  // namespace
}  // namespace alea
