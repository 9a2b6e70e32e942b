#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/custom_function.h>

#include "alea/core/dice/rng.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/error.h"
#include "alea/training/torch/module.h"
#include "alea/training/torch/parameters.h"
#include "alea/training/torch/sparse_loss.h"

namespace alea {
namespace {

// A model's tensors, in the order of `SparseArrays`, then the rows that groups of inputs share.
enum Parameter : uint8_t {
  kInputWeight,
  kInputBias,
  kValueWeight,
  kValueBias,
  kPolicyWeight,
  kPolicyBias,
  kPolicyClass,
  kSharedRows,
};
constexpr std::array<const char*, 8> kNames = {
    sparse::kInputWeight,  sparse::kInputBias,  sparse::kValueWeight, sparse::kValueBias,
    sparse::kPolicyWeight, sparse::kPolicyBias, sparse::kPolicyClass, "input.shared"};

TensorList ZerosLike(at::TensorList list) {
  TensorList zeros;
  for (const at::Tensor& tensor : list) zeros.push_back(at::zeros(tensor.sizes()));
  return zeros;
}

SparseArrays ArraysOf(at::TensorList list) {
  const auto at = [&](Parameter parameter) { return list[parameter].data_ptr<float>(); };
  return {at(kInputWeight),  at(kInputBias),  at(kValueWeight), at(kValueBias),
          at(kPolicyWeight), at(kPolicyBias), at(kPolicyClass)};
}

// The net in plain operations.
struct PlainForward {
  PlainForward(const TensorList& model, const LeafBatch& leaves) {
    std::vector<int64_t> slots;
    std::vector<int64_t> classes;
    std::vector<int64_t> owners;
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      for (const PolicyKey key : leaves.KeysOf(leaf)) {
        slots.push_back(key.slot);
        classes.push_back(key.action_class);
        owners.push_back(static_cast<int64_t>(leaf));
      }
    }
    const std::vector<int64_t> features(leaves.features.begin(), leaves.features.end());
    const std::vector<int64_t> starts(leaves.feature_starts.begin(),
                                      leaves.feature_starts.end() - 1);
    const at::Tensor sums =
        std::get<0>(at::embedding_bag(model[kInputWeight], ToTorch(features), ToTorch(starts)));
    const at::Tensor hidden = (sums + model[kInputBias]).relu();
    const at::Tensor slot = ToTorch(slots);
    owner = ToTorch(owners);
    values = (hidden.mv(model[kValueWeight]) + model[kValueBias]).tanh();
    logits = (model[kPolicyWeight].index_select(0, slot) * hidden.index_select(0, owner)).sum(1) +
             model[kPolicyBias].index_select(0, slot) +
             model[kPolicyClass].index_select(0, ToTorch(classes));
  }

  at::Tensor Loss(const Samples& batch, float value_weight, Losses& losses) const {
    const at::Tensor top =
        at::zeros_like(values).scatter_reduce(0, owner, logits.detach(), "amax", false);
    const at::Tensor shifted = logits - top.index_select(0, owner);
    const at::Tensor totals = at::zeros_like(values).index_add(0, owner, shifted.exp());
    const at::Tensor policy =
        (totals.log().sum() - (shifted * ToTorch(batch.policy)).sum()) / values.size(0);
    const at::Tensor value = (values - ToTorch(batch.mover_values)).square().mean();
    losses = {value.item<double>(), policy.item<double>()};
    return value * value_weight + policy;
  }

  at::Tensor values;
  at::Tensor logits;
  // The leaf of each logit.
  at::Tensor owner;
};

// The same loss as one node of the graph, whose forward pass finds the gradient too.
struct FusedLoss : torch::autograd::Function<FusedLoss> {
  static at::Tensor forward(torch::autograd::AutogradContext* context, at::TensorList model,
                            const Samples* batch, float value_weight, Losses* losses) {
    const TensorList gradients = ZerosLike(model);
    *losses = SparseLossAndGradient(ArraysOf(model), static_cast<int>(model[kInputBias].size(0)),
                                    *batch, value_weight, ArraysOf(gradients));
    context->saved_data["gradients"] = gradients;
    return at::scalar_tensor(value_weight * losses->value + losses->policy);
  }

  static TensorList backward(torch::autograd::AutogradContext* context, const TensorList& outer) {
    TensorList gradients = context->saved_data["gradients"].toTensorVector();
    if (const auto factor = outer[0].item<float>(); factor != 1) {
      for (at::Tensor& gradient : gradients) gradient = gradient * factor;
    }
    gradients.resize(gradients.size() + 3);  // None for the arguments that are not tensors.
    return gradients;
  }
};

class SparseTrainer final : public Trainer {
 public:
  explicit SparseTrainer(const TrainerOptions& options)
      : value_weight_(options.value_weight), fused_(options.fused), parameters_(options.adam) {
    UseThreads(1);
    const Encoding& encoding = options.encoding;
    const int64_t width = options.width;
    std::vector<int64_t> group_of(encoding.groups.begin(), encoding.groups.end());
    group_of.resize(encoding.features, -1);
    const int64_t groups = std::max<int64_t>(std::ranges::max(group_of) + 1, 1);
    // An input of no group is given one more, whose row stays zero.
    for (int64_t& group : group_of) group = group < 0 ? groups : group;
    group_of_ = ToTorch(group_of).unsqueeze(1).expand({-1, width});

    Rng rng = Rng::For(options.seed, 0, Stream::kTraining);
    const auto add = [&](Parameter parameter, std::vector<int64_t> shape, float spread) {
      Tensor tensor = Tensor::Of(std::move(shape));
      if (options.start == nullptr) {
        for (float& value : tensor.values) value = spread * (2 * rng.UniformFloat() - 1);
      } else if (parameter != kSharedRows) {
        const auto found = options.start->find(kNames[parameter]);
        if (found == options.start->end() || found->second.shape != tensor.shape) {
          throw InputError("the tensor '{}' of the model to start from does not fit",
                           kNames[parameter]);
        }
        tensor = found->second;
      }
      parameters_.Add(kNames[parameter],
                      ToTorch(tensor) / (parameter == kPolicyClass ? kClassGain : 1));
    };
    add(kInputWeight, {encoding.features, width}, 0.02f);
    add(kInputBias, {width}, 0);
    add(kValueWeight, {width}, 0.1f);
    add(kValueBias, {1}, 0);
    add(kPolicyWeight, {encoding.slots, width}, 0.02f);
    add(kPolicyBias, {encoding.slots}, 0);
    add(kPolicyClass, {encoding.classes}, 0);
    add(kSharedRows, {groups, width}, 0.03f);
  }

  Losses Step(const Samples& batch, float learning_rate) override {
    Losses losses;
    const at::Tensor loss = Loss(batch, losses);
    if (std::isfinite(losses.value + losses.policy)) parameters_.Descend(loss, learning_rate);
    return losses;
  }

  Tensors Gradients(const Samples& batch) override {
    Losses losses;
    return parameters_.NamedGradients(Loss(batch, losses));
  }

  void UpdateAverage(float keep) override {
    UseThreads(1);
    parameters_.UpdateAverage(keep);
  }

  Tensors Export() const override {
    const TensorList model = Fold(parameters_.average());
    Tensors named;
    for (size_t i = 0; i < model.size(); ++i) named[kNames[i]] = FromTorch(model[i]);
    return named;
  }

  void Predict(const LeafBatch& leaves, Predictions& predictions) const override {
    const PlainForward forward(Fold(parameters_.average()), leaves);
    predictions = {ValuesOf(forward.values), ValuesOf(forward.logits)};
  }

  Tensors Save() const override { return parameters_.Save(); }
  void Restore(const Tensors& state) override { parameters_.Restore(state); }

 private:
  // From the parameters to a model's tensors.
  TensorList Fold(const TensorList& parameters) const {
    UseThreads(1);
    TensorList model(parameters.begin(), parameters.begin() + kSharedRows);
    const at::Tensor& shared = parameters[kSharedRows];
    const at::Tensor padded = at::cat({shared, at::zeros({1, shared.size(1)})});
    model[kInputWeight] = padded.gather(0, group_of_) + model[kInputWeight];
    model[kPolicyClass] = model[kPolicyClass] * kClassGain;
    return model;
  }

  at::Tensor Loss(const Samples& batch, Losses& losses) const {
    const TensorList model = Fold(parameters_.weights());
    return fused_ ? FusedLoss::apply(at::TensorList(model), &batch, value_weight_, &losses)
                  : PlainForward(model, batch.leaves).Loss(batch, value_weight_, losses);
  }

  const float value_weight_;
  const bool fused_;
  // The shared row of each input.
  at::Tensor group_of_;
  Parameters parameters_;
};

}  // namespace

std::unique_ptr<Trainer> NewSparseTrainer(const TrainerOptions& options) {
  return std::make_unique<SparseTrainer>(options);
}

}  // namespace alea
