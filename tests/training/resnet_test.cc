#include "alea/training/nets/resnet.h"

#include <cmath>
#include <set>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/samples.h"
#include "alea/training/nets/grid.h"
#include "alea/training/nets/net_kinds.h"
#include "alea/training/nets/torch_module.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

using test::Refuses;
using testing::FloatNear;
using testing::Pointwise;

void ExpectNear(const Predictions& a, const Predictions& b, float tolerance) {
  EXPECT_THAT(a.mover_values, Pointwise(FloatNear(tolerance), b.mover_values));
  EXPECT_THAT(a.logits, Pointwise(FloatNear(tolerance), b.logits));
}

Predictions Ask(const BatchEvaluator& evaluator, const LeafBatch& leaves) {
  Predictions predictions;
  evaluator.Evaluate(leaves, predictions);
  return predictions;
}

class Resnet : public testing::TestWithParam<const char*> {
 protected:
  TrainerOptions Options(const Tensors* start = nullptr) const {
    return {.encoding = variant_->encoding(),
            .architecture = "resnet",
            .width = 10,
            .blocks = 2,
            .start = start,
            .value_weight = 4};
  }

  Samples Batch(int step, size_t size = 32) const { return test::BatchOf(window_, size, step); }

  void Train(Trainer& trainer, int from, int to) const {
    for (int step = from; step < to; ++step) trainer.Step(Batch(step), 0.005f);
  }

  Model ModelOf(Trainer& trainer) const {
    trainer.UpdateAverage(0);
    return Model::For(*variant_, resnet::kArchitecture, trainer.Export(), 0, 0);
  }

  std::shared_ptr<const Variant> variant_ = LoadVariant(GetParam());
  ReplayWindow window_ = test::WindowOfGames(*variant_, "mcts:sims=16", 4);
  std::unique_ptr<Trainer> trainer_ = MakeTrainer(Options());
};

TEST_P(Resnet, LowersTheLossAndFoldingItsNormsChangesNothing) {
  const Samples batch = Batch(1000, 300);
  const Losses first = trainer_->Step(batch, 0);
  Train(*trainer_, 0, 60);
  const Losses last = trainer_->Step(batch, 0);
  EXPECT_LT(last.value, first.value / 2);
  EXPECT_LT(last.policy, first.policy - 0.1);

  const auto evaluator = LoadNet(ModelOf(*trainer_), Device::kCpu);
  Predictions unfolded;
  trainer_->Predict(batch.leaves, unfolded);
  ExpectNear(Ask(*evaluator, batch.leaves), unfolded, 2e-4f);
}

TEST_P(Resnet, APositionScoresTheSameAloneAndInABatch) {
  Train(*trainer_, 0, 10);
  const auto evaluator = LoadNet(ModelOf(*trainer_), Device::kCpu);
  const LeafBatch leaves = Batch(1000, 37).leaves;
  Predictions alone;
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    LeafBatch one;
    one.Add(leaves.FeaturesOf(leaf), leaves.KeysOf(leaf));
    const Predictions answer = Ask(*evaluator, one);
    alone.mover_values.push_back(answer.mover_values[0]);
    alone.logits.insert(alone.logits.end(), answer.logits.begin(), answer.logits.end());
  }
  ExpectNear(Ask(*evaluator, leaves), alone, 1e-4f);
}

TEST_P(Resnet, ModelsThatShareBuffersKeepTheirOwnAnswers) {
  const auto older = LoadNet(ModelOf(*trainer_), Device::kCpu);
  Train(*trainer_, 0, 5);
  const auto newer = LoadNet(ModelOf(*trainer_), Device::kCpu);
  const LeafBatch leaves = Batch(1000).leaves;
  const Predictions before = Ask(*older, leaves);
  const Predictions after = Ask(*newer, leaves);
  EXPECT_NE(before.logits, after.logits);
  const auto alternate = [&] {
    for (int i = 0; i < 5; ++i) {
      EXPECT_EQ(Ask(*older, leaves).logits, before.logits);
      EXPECT_EQ(Ask(*newer, leaves).logits, after.logits);
    }
  };
  const std::jthread other(alternate);
  alternate();
}

// The GPU's arithmetic, on the CPU.
TEST_P(Resnet, MixedPrecisionStaysNearFullPrecision) {
  Train(*trainer_, 0, 20);
  const Model model = ModelOf(*trainer_);
  const ResnetSetup mixed{model.weights, resnet::Shape::Of(model), {.mixed_precision = true}};
  const Samples batch = Batch(1000);
  ExpectNear(Ask(*LoadTorchModule().new_resnet_evaluator(mixed), batch.leaves),
             Ask(*LoadNet(model, Device::kCpu), batch.leaves), 0.1f);

  const auto trainer = LoadTorchModule().new_resnet_trainer(Options(), mixed);
  const Losses first = trainer->Step(batch, 0.002f);
  EXPECT_NEAR(first.policy, trainer_->Step(batch, 0).policy, 0.02);
  for (int step = 0; step < 4; ++step) trainer->Step(batch, 0.002f);
  EXPECT_LT(trainer->Step(batch, 0).policy, first.policy);
}

// Where there is a GPU, each new size of batch captures a graph while other threads use the card.
TEST_P(Resnet, TheBestDeviceAnswersAndLearnsAsTheCpuDoes) {
  const Model young = ModelOf(*trainer_);
  Train(*trainer_, 0, 20);
  const Model old = ModelOf(*trainer_);
  const auto compare = [&](const Model& model, const std::vector<size_t>& sizes) {
    const auto best = LoadNet(model, Device::kAuto);
    const auto cpu = LoadNet(model, Device::kCpu);
    for (const size_t size : sizes) {
      const LeafBatch leaves = Batch(1000, size).leaves;
      ExpectNear(Ask(*best, leaves), Ask(*cpu, leaves), 0.1f);
    }
  };
  const std::jthread rising([&] { compare(old, {1, 33, 70, 300, 4100, 2}); });
  const std::jthread falling([&] { compare(young, {600, 200, 100, 40, 1, 600}); });

  TrainerOptions options = Options(&old.weights);
  options.device = Device::kAuto;
  const auto trainer = MakeTrainer(options);
  const Samples batch = Batch(1000, 300);
  const Losses first = trainer->Step(batch, 0);
  EXPECT_NEAR(first.policy, trainer_->Step(batch, 0).policy, 0.02);
  Train(*trainer, 20, 60);
  const auto resumed = MakeTrainer(options);
  resumed->Restore(trainer->Save());
  EXPECT_LT(resumed->Step(batch, 0).policy, first.policy);
}

TEST_P(Resnet, TenStepsARestartAndTenMoreEqualTwenty) {
  Train(*trainer_, 0, 10);
  const auto after = MakeTrainer(Options());
  after->Restore(trainer_->Save());
  Train(*after, 10, 20);
  Train(*trainer_, 10, 20);
  EXPECT_TRUE(after->Save() == trainer_->Save());

  TrainerOptions shallower = Options();
  shallower.blocks = 1;
  EXPECT_THAT([&] { MakeTrainer(shallower)->Restore(after->Save()); }, Refuses("another net"));
}

TEST_P(Resnet, ALossThatIsNotFiniteChangesNothing) {
  const Tensors before = trainer_->Save();
  Samples batch = Batch(0);
  batch.mover_values[0] = NAN;
  EXPECT_THROW(Losses().Follow(trainer_->Step(batch, 0.1f), 1), Diverged);
  EXPECT_TRUE(trainer_->Save() == before);
}

TEST_P(Resnet, StartsFromAModelExactly) {
  Train(*trainer_, 0, 3);
  const Model model = ModelOf(*trainer_);
  EXPECT_TRUE(MakeTrainer(Options(&model.weights))->Export() == model.weights);
}

TEST_P(Resnet, RefusesBadModelsAndLeaves) {
  const Model good = ModelOf(*trainer_);
  LeafBatch leaves = Batch(0).leaves;
  EXPECT_TRUE(LoadNet(good, Device::kCpu)->Accepts(leaves));
  leaves.keys.back().slot = variant_->encoding().slots;
  EXPECT_FALSE(LoadNet(good, Device::kCpu)->Accepts(leaves));

  Model bad = good;
  const auto load = [&] { LoadNet(bad, Device::kCpu); };
  bad.weights[resnet::kFeaturePlaces].values[3] = 1e6f;
  EXPECT_THAT(load, Refuses("out of range"));
  bad = good;
  bad.weights.erase("blocks.1.norm2.bias");
  EXPECT_THAT(load, Refuses("blocks.1.norm2.bias"));
  bad = good;
  bad.weights["stem.conv.weight"] = Tensor::Of({10, 10'000, 3, 3});
  EXPECT_THAT(load, Refuses("the limit is 131,072"));
}

INSTANTIATE_TEST_SUITE_P(Families, Resnet, testing::Values("chess960+wounds", "pawngeon-room"));

TEST(Grid, AMoveLiesOnTheSquareThatItsPieceWillHave) {
  const auto variant = LoadVariant("chess");
  const Grid grid = GridOf(variant->encoding());
  const auto position = variant->Parse("4k3/8/8/8/8/8/8/R3K3 w - - 0 1");
  LeafBatch leaves;
  position->Encode(leaves);
  std::set<int> placed;
  for (const uint16_t feature : leaves.features) {
    const int index = grid.features.indices[feature];
    if (index < 12 * 64) placed.insert(index);
  }
  // The rook on a1, the mover's king on e1, and the other on e8.
  EXPECT_THAT(placed, testing::ElementsAre(3 * 64 + 0, 5 * 64 + 4, 11 * 64 + 60));
  const PolicyKey to_a3 = leaves.keys[position->FindAction("a1a3").value()];
  EXPECT_EQ(grid.slots.indices[to_a3.slot], 3 * 64 + 16);
}

TEST(Grid, AnAttackInTheDungeonAimsAtACellThatHoldsAUnit) {
  const auto variant = LoadVariant("pawngeon-room");
  const Grid grid = GridOf(variant->encoding());
  const int cells = grid.rows * grid.columns;
  int attacks = 0;
  OutcomeList outcomes;
  const auto check = [&](const Position& position, int /*ply*/, Step /*step*/) {
    LeafBatch leaf;
    position.Encode(leaf);
    std::set<int> held;
    for (const uint16_t feature : leaf.features) {
      // The first planes are the units'.
      if (const int index = grid.features.indices[feature]; index < 8 * cells)
        held.insert(index % cells);
    }
    for (size_t action = 0; action < leaf.keys.size(); ++action) {
      position.Outcomes(action, outcomes);
      if (!outcomes[0].outcome.IsAttack()) continue;
      ++attacks;
      ASSERT_TRUE(held.contains(grid.slots.indices[leaf.keys[action].second_slot] % cells))
          << position.Text();
    }
  };
  for (const v1::Game& game : test::PlayGames(*variant, "random", 3)) Replay(*variant, game, check);
  EXPECT_GT(attacks, 0);
}

TEST(Grid, AUnitActsFromItsOwnCellInTheFirstEncoding) {
  const auto variant = LoadVariant("pawngeon-room");
  const Encoding& first = *variant->encoding().OfVersion(1);
  const Grid grid = GridOf(first);
  const int cells = grid.rows * grid.columns;
  const Samples game = SamplesOf(*variant, test::PlayGames(*variant, "random", 1)[0], 1);
  for (size_t leaf = 0; leaf < game.size(); ++leaf) {
    std::set<int> held;
    for (const uint16_t feature : game.leaves.FeaturesOf(leaf)) {
      if (feature >= first.features) continue;
      const int index = grid.features.indices[feature];
      if (index < grid.features.planes * cells) held.insert(index % cells);
    }
    // A pass belongs to no unit.
    for (const PolicyKey key : game.leaves.KeysOf(leaf)) {
      const int cell = grid.slots.indices[key.slot] % cells;
      EXPECT_TRUE(cell == 0 || held.contains(cell)) << cell;
    }
  }
}

TEST(Grid, AnUnknownGameGetsOneCell) {
  const Encoding encoding{"toy", 1, 5, 3, 1, std::vector<int16_t>(5, -1)};
  Samples batch{.mover_values = {0.5f, -0.5f}, .drawn = {0, 0}, .policy = {1, 0, 0, 1}};
  for (const uint16_t feature : {1, 4}) {
    batch.leaves.Add(std::vector{feature}, std::vector<PolicyKey>{{0, 0}, {2, 0}});
  }
  const auto trainer =
      MakeTrainer({.encoding = encoding, .architecture = "resnet", .width = 8, .blocks = 1});
  for (int step = 0; step < 50; ++step) trainer->Step(batch, 0.01f);
  EXPECT_LT(trainer->Step(batch, 0).policy, 0.2);
}

}  // namespace
}  // namespace alea
