#include "alea/training/nets/trainer.h"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

class Training : public testing::Test {
 protected:
  Training() {
    for (const v1::Game& game : test::PlayGames(*variant_, "mcts:sims=24", 6)) {
      window_.Add(SamplesOf(*variant_, game, 0.85f));
    }
  }

  std::unique_ptr<Trainer> NewTrainer(bool fused = true) const {
    return MakeTrainer(
        {.encoding = variant_->encoding(), .seed = 1, .value_weight = 8, .fused = fused});
  }

  Samples Batch(int step) const {
    Rng rng(step);
    Samples batch;
    window_.Draw(200, rng, batch);
    return batch;
  }

  Losses Train(Trainer& trainer, int from, int to) const {
    Losses losses;
    for (int step = from; step < to; ++step) losses = trainer.Step(Batch(step), 0.003f);
    return losses;
  }

  std::shared_ptr<const Variant> variant_ = LoadVariant("chess960+wounds");
  ReplayWindow window_;
};

TEST_F(Training, TheHandWrittenGradientAgreesWithAutograd) {
  const auto fused = NewTrainer();
  const auto plain = NewTrainer(false);
  Train(*fused, 0, 20);
  plain->Restore(fused->Save());
  const Tensors expected = plain->Gradients(Batch(99));
  const Tensors found = fused->Gradients(Batch(99));
  ASSERT_EQ(found.size(), 8U);
  for (const auto& [name, tensor] : expected) {
    EXPECT_THAT(tensor.values, testing::Contains(testing::Not(testing::FloatNear(0, 1e-3f))))
        << name;
    EXPECT_THAT(found.at(name).values, testing::Pointwise(testing::FloatNear(2e-5f), tensor.values))
        << name;
  }
  const Losses a = fused->Step(Batch(99), 0);
  const Losses b = plain->Step(Batch(99), 0);
  EXPECT_NEAR(a.value, b.value, 1e-4);
  EXPECT_NEAR(a.policy, b.policy, 1e-4);
}

TEST_F(Training, LowersTheLossAndOurInferenceAgreesWithLibtorch) {
  const auto trainer = NewTrainer();
  const Losses first = Train(*trainer, 0, 1);
  const Losses last = Train(*trainer, 1, 300);
  EXPECT_LT(last.value, first.value / 2);
  EXPECT_LT(last.policy, first.policy - 0.3);

  trainer->UpdateAverage(0);
  const LeafBatch leaves = Batch(1000).leaves;
  Predictions exact;
  Predictions ours;
  trainer->Predict(leaves, exact);
  SparseNet(Model::For(*variant_, sparse::kArchitecture, trainer->Export(), 0, 0))
      .Evaluate(leaves, ours);
  // The tolerances that docs/training.md states.
  EXPECT_THAT(ours.mover_values, testing::Pointwise(testing::FloatNear(0.01f), exact.mover_values));
  EXPECT_THAT(ours.logits, testing::Pointwise(testing::FloatNear(0.03f), exact.logits));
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
