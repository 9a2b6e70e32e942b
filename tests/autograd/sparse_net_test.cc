// The sparse trainer's gradients and the integer inference, against libtorch on the net that
// `sparse::kTerms` describes.

#include "alea/core/eval/sparse_net.h"

#include <map>
#include <numeric>
#include <string>

#include <ATen/TensorOperators.h>
#include <ATen/ops/zeros.h>
#include <gmock/gmock.h>
#include <torch/csrc/autograd/autograd.h>

#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/samples.h"
#include "alea/training/nets/sparse_start.h"
#include "alea/training/nets/sparse_trainer.h"
#include "alea/training/torch/tensors.h"

namespace alea {
namespace {

using sparse::Axis;
using sparse::Layer;
using Weights = std::map<std::string, at::Tensor>;

constexpr float kValueWeight = 8;

at::Tensor Indices(const auto& values, auto index_of) {
  std::vector<int64_t> indices;
  indices.reserve(values.size());
  for (const auto& value : values) indices.push_back(std::invoke(index_of, value));
  return ToTorch(indices);
}

struct Answer {
  // Its hyperbolic tangent is the value.
  at::Tensor lead;
  at::Tensor logits;
};

Answer Forward(const Weights& weights, const sparse::Shape& shape, const LeafBatch& leaves,
               size_t leaf) {
  std::vector<uint16_t> features(leaves.FeaturesOf(leaf).size());
  features.resize(KeepKnown(shape.counts, leaves.FeaturesOf(leaf), features.data()));
  const auto picked = [&](const at::Tensor& part, auto first, auto second) {
    const at::Tensor others = Indices(leaves.KeysOf(leaf), second);
    const at::Tensor counts = part.dim() > 1 ? others.gt(0).unsqueeze(1) : others.gt(0);
    return part.index_select(0, Indices(leaves.KeysOf(leaf), first)) +
           part.index_select(0, others) * counts;
  };
  const auto sum_of = [&](Layer layer, const at::Tensor& before) {
    at::Tensor sum = at::zeros({1});
    for (const sparse::Term& term : sparse::kTerms) {
      if (term.layer != layer || term.Sizes(shape)[0] == 0) continue;
      at::Tensor part = weights.at(term.tensor);
      if (term.axis == Axis::kFeature)
        part = part.index_select(0, Indices(features, std::identity())).sum(0);
      if (term.axis == Axis::kBucket) part = part[shape.BucketOf(features.back())];
      if (term.axis == Axis::kSlot) part = picked(part, &PolicyKey::slot, &PolicyKey::second_slot);
      if (term.axis == Axis::kClass)
        part = picked(part, &PolicyKey::action_class, &PolicyKey::second_class);
      sum = sum + (term.wide && layer != Layer::kHidden ? part.matmul(before) : part);
    }
    return sum;
  };
  at::Tensor hidden = sum_of(Layer::kHidden, {}).relu();
  if (shape.ceiling > 0) hidden = hidden.clamp_max(shape.ceiling).square();
  const at::Tensor inner = shape.inner_width > 0 ? sum_of(Layer::kInner, hidden).relu() : hidden;
  return {sum_of(Layer::kValue, hidden), sum_of(Layer::kLogit, inner)};
}

struct Case {
  const char* game;
  int width;
  SparseOptions net;
};

class Autograd : public testing::TestWithParam<Case> {
 protected:
  Autograd() {
    for (int step = 0; step < 100; ++step)
      trainer_->Step(test::BatchOf(window_, 200, step), 0.003f);
    trainer_->UpdateAverage(0);
  }

  std::shared_ptr<const Variant> variant_ = LoadVariant(GetParam().game);
  ReplayWindow window_ = test::WindowOfGames(*variant_, "mcts:sims=24", 6);
  TrainerOptions options_ = {.encoding = variant_->encoding(),
                             .width = GetParam().width,
                             .sparse = GetParam().net,
                             .seed = 1,
                             .value_weight = kValueWeight,
                             .threads = 2};
  sparse::Shape shape_ = SparseShapeOf(options_);
  std::unique_ptr<Trainer> trainer_ = NewSparseTrainer(options_);
  Samples batch_ = test::BatchOf(window_, 200, 999);
};

TEST_P(Autograd, GivesTheTrainersLossesAndGradients) {
  // The first leaf is an opponent's move, which has no policy to learn.
  std::fill_n(batch_.policy.begin(), batch_.PolicyOf(0).size(), 0.0f);
  const Tensors found = trainer_->Gradients(batch_);
  const auto is_there = [&](const sparse::Term& term) { return term.Sizes(shape_)[0] > 0; };
  ASSERT_EQ(found.size(), std::ranges::count_if(sparse::kTerms, is_there) + 1);
  const Tensors state = trainer_->Save();
  Weights parameters;
  for (const auto& [name, unused] : found) {
    parameters[name] = ToTorch(state.at("weights." + name)).clone().requires_grad_();
  }
  std::vector<int16_t> groups = variant_->encoding().groups;
  groups.resize(shape_.counts.features, -1);
  const at::Tensor group = Indices(groups, std::identity());
  Weights weights = parameters;
  weights[sparse::kPolicyClass] = kClassGain * parameters[sparse::kPolicyClass];
  weights[sparse::kInputWeight] =
      parameters[sparse::kInputWeight] +
      parameters[kSharedRows].index_select(0, group.clamp_min(0)) * group.ge(0).unsqueeze(1);

  at::Tensor value_loss = at::zeros({1});
  at::Tensor squared_error = at::zeros({1});
  at::Tensor policy_loss = at::zeros({1});
  const auto size = static_cast<double>(batch_.size());
  for (size_t leaf = 0; leaf < batch_.size(); ++leaf) {
    const auto [lead, logits] = Forward(weights, shape_, batch_.leaves, leaf);
    const std::vector<float> target(batch_.PolicyOf(leaf).begin(), batch_.PolicyOf(leaf).end());
    // Twice the cross-entropy, and a term for what lies beyond a win or a loss.
    const float wanted = batch_.mover_values[leaf];
    const float within = std::clamp(wanted, -1.0f, 1.0f);
    const at::Tensor entropy = lead.logaddexp(-lead) - within * lead;
    value_loss = value_loss + 2 * (entropy - (wanted - within) * lead.tanh()) / size;
    squared_error = squared_error + (lead.tanh() - wanted).square() / size;
    policy_loss = policy_loss - logits.log_softmax(0).dot(ToTorch(target)) / size;
  }
  (kValueWeight * value_loss + policy_loss).sum().backward();

  for (const auto& [name, parameter] : parameters) {
    const at::Tensor& expected = parameter.grad();
    EXPECT_GT(expected.abs().max().item<float>(), 1e-3f) << name;
    EXPECT_LT((ToTorch(found.at(name)) - expected).abs().max().item<float>(), 2e-5f) << name;
  }
  const Losses losses = trainer_->Step(batch_, 0);
  EXPECT_NEAR(losses.value, squared_error.item<float>(), 1e-4);
  EXPECT_NEAR(losses.policy, policy_loss.item<float>(), 1e-4);
}

TEST_P(Autograd, GivesTheAnswersOfTheIntegerInference) {
  const Model model = Model::For(*variant_, sparse::kArchitecture, trainer_->Export(), 0, 0);
  Weights weights;
  for (const auto& [name, tensor] : model.weights) weights[name] = ToTorch(tensor);
  Predictions exact;
  for (size_t leaf = 0; leaf < batch_.size(); ++leaf) {
    const auto [lead, logits] = Forward(weights, shape_, batch_.leaves, leaf);
    exact.mover_values.push_back(lead.tanh().item<float>());
    std::ranges::copy(ValuesOf(logits), std::back_inserter(exact.logits));
  }
  Predictions ours;
  SparseNet(model).Evaluate(batch_.leaves, ours);
  // The tolerances that the manual states.
  EXPECT_THAT(ours.mover_values, testing::Pointwise(testing::FloatNear(0.01f), exact.mover_values));
  EXPECT_THAT(ours.logits, testing::Pointwise(testing::FloatNear(0.03f), exact.logits));
}

// The widths take the kernels' narrow blocks, and both kinds.
INSTANTIATE_TEST_SUITE_P(
    Nets, Autograd,
    testing::Values(Case{"chess960+wounds", 64, {}},
                    Case{"chess960+wounds", 64, {.lean = false, .squared = true, .buckets = true}},
                    Case{
                        "gardner+xd6h", 32, {.squared = true, .buckets = true, .policy_width = 32}},
                    Case{"pawngeon-room", 160, {.lean = false}}));

}  // namespace
}  // namespace alea
