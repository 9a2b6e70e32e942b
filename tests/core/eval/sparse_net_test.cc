#include "alea/core/eval/sparse_net.h"

#include <array>
#include <cmath>

#include <gtest/gtest.h>

#include "alea/core/eval/net_evaluator.h"
#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/search.h"

namespace alea {
namespace {

using test::Refuses;

TEST(PortableMath, AgreesWithTheLibrary) {
  for (int step = -200; step <= 200; ++step) {
    const float x = static_cast<float>(step) / 10;
    EXPECT_NEAR(Exp(x) / std::exp(x), 1, 1e-5);
    EXPECT_NEAR(Log(std::exp(x)), x, 1e-5);
    EXPECT_NEAR(FullTanh(x), std::tanh(x), 1e-5);
    EXPECT_NEAR(Tanh(x), std::tanh(x), 1e-4);
    EXPECT_LT(std::abs(Tanh(x)), 1);
  }
}

TEST(PortableMath, VeryLowLogitsStillShareTheWhole) {
  std::array<float, 2> logits = {-1000, -1000};
  Softmax(logits);
  EXPECT_THAT(logits, testing::ElementsAre(0.5f, 0.5f));
}

TEST(SparseNet, EveryVectorPathGivesTheSameNumbers) {
  const auto variant = LoadVariant("shecs+wounds");
  LeafBatch leaves;
  for (int index = 0; index < 50; ++index) StartOf(*variant, 1, index)->Encode(leaves);
  // The larger weights make sums saturate and dot products wrap.
  for (const float gain : {1.0f, 200.0f}) {
    Model model = test::RandomModel(*variant, 5, 96);
    for (auto& [name, tensor] : model.weights) {
      for (float& value : tensor.values) value *= gain;
    }
    Predictions portable;
    SparseNet(model, *AvailableSparseKernels().back()).Evaluate(leaves, portable);
    for (const SparseKernels* kernels : AvailableSparseKernels()) {
      Predictions other;
      SparseNet(model, *kernels).Evaluate(leaves, other);
      EXPECT_EQ(other.mover_values, portable.mover_values) << kernels->name;
      EXPECT_EQ(other.logits, portable.logits) << kernels->name;
    }
  }
}

TEST(SparseNet, AnAccumulatorGivesWhatAFreshSumDoesHoweverLargeTheWeights) {
  const auto variant = LoadVariant("shecs+wounds");
  // The kernels take two blocks at a time where the width allows.
  for (const auto& [gain, width] : {std::pair(1.0f, 128),
                                    {1.0f, 192},
                                    {15.0f, 128},
                                    {40.0f, 64},
                                    {40.0f, 128},
                                    {40.0f, 256},
                                    {200.0f, 128},
                                    {5000.0f, 128}}) {
    Model model = test::RandomModel(*variant, 5, width);
    for (float& value : model.weights[sparse::kInputWeight].values) value *= gain;
    for (float& value : model.weights[sparse::kValueWeight].values) value /= gain;
    for (const SparseKernels* kernels : AvailableSparseKernels()) {
      const auto net = std::make_shared<SparseNet>(model, *kernels);
      Rng rng(1);
      const auto position = variant->Start(rng);
      const auto& board = dynamic_cast<const GamePosition<chess::ChessGame>&>(*position);
      NetEvaluator<chess::ChessGame> evaluator(board.game(), net);
      for (; !position->Judge().IsOver(); test::PlayAtRandom(*position, 3, rng)) {
        LeafBatch leaf;
        Predictions fresh;
        position->Encode(leaf);
        net->Evaluate(leaf, fresh);
        ASSERT_EQ(ValueFor(position->ToAct(), evaluator.WhiteValue(board.state())),
                  fresh.mover_values[0])
            << kernels->name << ' ' << gain << ' ' << width;
      }
    }
  }
}

TEST(SparseNet, SeesDamageAndPhase) {
  const auto variant = LoadVariant("transcendental+wounds");
  const auto features = [&](const std::string& extra) {
    LeafBatch batch;
    variant->Parse("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1 " + extra)->Encode(batch);
    return batch.features;
  };
  EXPECT_NE(features(""), features("phase=transpose"));
  EXPECT_NE(features(""), features("damage=e1:1"));
  EXPECT_NE(features("damage=e1:2"), features("damage=e1:1"));
}

class ModelFile : public testing::Test {
 protected:
  std::shared_ptr<const Variant> variant_ = LoadVariant("riisfeldt");
  Model model_ = test::RandomModel(*variant_, 1);
};

TEST_F(ModelFile, RoundTrips) {
  const Model read = Model::Parse(model_.Serialize(), "test");
  EXPECT_TRUE(read.weights == model_.weights);
  EXPECT_EQ(read.info.id, model_.info.id);
  EXPECT_EQ(read.info.rules.toml, variant_->rules().toml);
}

TEST_F(ModelFile, DamageIsRefusedByCause) {
  std::string bytes = model_.Serialize();
  EXPECT_THAT([&] { Model::Parse(bytes.substr(0, bytes.size() / 2), "m"); }, Refuses("cut short"));
  EXPECT_THAT([&] { Model::Parse("hello, world", "m"); }, Refuses("not a safetensors"));
  EXPECT_THAT([&] { Model::Parse(SerializeTensors({}), "m"); }, Refuses("not an Alea model"));
  std::string later = bytes;
  later[later.find("format_version\":\"1") + 17] = '9';
  EXPECT_THAT([&] { Model::Parse(later, "m"); }, Refuses("model format 9"));
  bytes[bytes.size() - 4] ^= 1;
  EXPECT_THAT([&] { Model::Parse(bytes, "m"); }, Refuses("checksum"));
}

TEST_F(ModelFile, WeightsThatAreNotFiniteAreNeverWritten) {
  model_.weights[sparse::kValueBias].values[0] = NAN;
  EXPECT_THROW(model_.Serialize(), Error);
}

TEST_F(ModelFile, IsRefusedByAGameThatItDoesNotFit) {
  const SparseNet net(model_);
  EXPECT_NO_THROW(net.CheckFits(*LoadVariant("shecs+riisfeldt"), false));
  EXPECT_NO_THROW(net.CheckFits(*LoadVariant("wounds"), true));
  EXPECT_THAT([&] { net.CheckFits(*LoadVariant("wounds"), false); },
              Refuses("riisfeldt", "wounds"));
  EXPECT_THAT([&] { net.CheckFits(*LoadVariant("pawngeon-room"), true); },
              Refuses("pawngeon-room"));
  model_.weights.erase(sparse::kPolicyBias);
  EXPECT_THAT([&] { SparseNet{model_}; }, Refuses(sparse::kPolicyBias));
}

}  // namespace
}  // namespace alea
