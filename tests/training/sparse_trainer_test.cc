#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/play/threads.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/samples.h"
#include "alea/training/nets/trainer.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

class Training : public testing::Test {
 protected:
  std::unique_ptr<Trainer> NewTrainer(int threads = 1) const {
    return MakeTrainer(
        {.encoding = variant_->encoding(), .seed = 1, .value_weight = 8, .threads = threads});
  }

  Samples Batch(int step, size_t size = 200) const { return test::BatchOf(window_, size, step); }

  Losses Train(Trainer& trainer, int from, int to) const {
    Losses losses;
    for (int step = from; step < to; ++step) losses = trainer.Step(Batch(step), 0.003f);
    return losses;
  }

  std::shared_ptr<const Variant> variant_ = LoadVariant("chess960+wounds");
  ReplayWindow window_ = test::WindowOfGames(*variant_, "mcts:sims=24", 6);
};

TEST_F(Training, LowersTheLoss) {
  const auto trainer = NewTrainer();
  const Losses first = Train(*trainer, 0, 1);
  const Losses last = Train(*trainer, 1, 300);
  EXPECT_LT(last.value, first.value / 2);
  EXPECT_LT(last.policy, first.policy - 0.3);
}

TEST_F(Training, GivesTheSameBitsOnAnyNumberOfThreads) {
  const auto trained_on = [&](int threads) {
    const auto trainer = NewTrainer(threads);
    WithThreads(threads, [&] {
      for (const size_t size : {17, 200, 1500}) trainer->Step(Batch(1, size), 0.003f);
    });
    return trainer->Save();
  };
  const Tensors alone = trained_on(1);
  EXPECT_TRUE(trained_on(2) == alone);
  EXPECT_TRUE(trained_on(7) == alone);
}

TEST_F(Training, AStepTouchesOnlyTheRowsOfItsBatch) {
  const auto trainer = NewTrainer();
  Train(*trainer, 0, 3);
  const Tensor before = trainer->Save().at("weights.input.weight");
  const Samples batch = Batch(3, 16);
  trainer->Step(batch, 0.003f);
  const Tensor after = trainer->Save().at("weights.input.weight");
  const int64_t width = before.shape[1];
  for (int64_t row = 0; row < before.shape[0]; ++row) {
    const auto row_of = [&](const Tensor& all) {
      return std::span(all.values).subspan(row * width, width);
    };
    EXPECT_EQ(std::ranges::equal(row_of(before), row_of(after)),
              std::ranges::count(batch.leaves.features, row) == 0);
  }
}

TEST_F(Training, TenStepsARestartAndTenMoreEqualTwenty) {
  const auto straight = NewTrainer();
  Train(*straight, 0, 20);
  const auto before = NewTrainer();
  Train(*before, 0, 10);
  const auto after = NewTrainer();
  after->Restore(before->Save());
  Train(*after, 10, 20);
  EXPECT_TRUE(after->Save() == straight->Save());
}

TEST_F(Training, ALossThatIsNotFiniteChangesNothing) {
  const auto trainer = NewTrainer();
  const Tensors before = trainer->Save();
  Samples batch = Batch(0);
  batch.mover_values[0] = NAN;
  EXPECT_THROW(Losses().Follow(trainer->Step(batch, 0.1f), 1), Error);
  EXPECT_TRUE(trainer->Save() == before);
}

TEST_F(Training, ANetThatIsSureOfAWinIsPushedNoFurther) {
  const auto trainer = NewTrainer();
  Tensors state = trainer->Save();
  Samples batch = Batch(0);
  // With luck taken out, a target can lie beyond a win.
  for (const float target : {1.0f, 1.5f, -1.0f, -1.5f}) {
    state.at("weights.value.bias").values[0] = std::copysign(15.0f, target);
    trainer->Restore(state);
    std::ranges::fill(batch.mover_values, target);
    EXPECT_NEAR(trainer->Gradients(batch).at("value.bias").values[0], 0, 1e-6) << target;
  }
}

TEST_F(Training, TheWindowDropsItsOldestGames) {
  const size_t positions = window_.positions();
  window_.Trim(positions - 1, SIZE_MAX);
  EXPECT_LT(window_.positions(), positions);
  const size_t bytes = window_.bytes();
  window_.Trim(SIZE_MAX, bytes - 1);
  EXPECT_LT(window_.bytes(), bytes);
  window_.Trim(0, 0);
  EXPECT_EQ(Batch(0).size(), 200U);
}

TEST(Targets, AreTemporalDifferencesWithoutLuckForEachMover) {
  // Black chooses, then White acts twice.
  const auto variant = LoadVariant("d-chess", {"rules.max_plies=3"});
  v1::Game game = test::PlayGames(*variant, "minimax:depth=1", 1)[0];
  for (int ply = 0; ply < 3; ++ply) game.set_white_values(ply, 0.4f);
  game.set_white_lucks(1, 0.5f);
  const Samples samples = SamplesOf(*variant, game, 0.5f);
  // From the draw backwards: 0.2 + 0, then 0.2 + (0.2 - 0.5) / 2, then 0.2 + 0.05 / 2.
  EXPECT_THAT(samples.mover_values, testing::Pointwise(testing::FloatNear(1e-6f),
                                                       std::vector<float>{-0.225f, 0.05f, 0.2f}));
  EXPECT_EQ(std::ranges::max(samples.PolicyOf(2)), 1);
}

}  // namespace
}  // namespace alea
