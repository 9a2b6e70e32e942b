// The sparse net in libtorch. Its headers take long to compile, so all use of them is here.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

#include "alea/core/dice/rng.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/error.h"
#include "alea/training/torch/sparse_loss.h"
#include "alea/training/trainer.h"

namespace alea {
namespace {

using TensorList = std::vector<at::Tensor>;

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

// The classes of action carry most of a young policy; this makes them learn that much faster.
constexpr double kClassGain = 4;

// The limit is kept for each thread, and libtorch forgets it for threads that it has not met.
void UseThisThreadOnly() {
  thread_local const bool limited = (at::init_num_threads(), at::set_num_threads(1), true);
  static_cast<void>(limited);
}

template <typename T>
at::Tensor ToTorch(const std::vector<T>& values) {
  return at::tensor(at::ArrayRef<T>(values));
}

std::vector<float> ValuesOf(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().contiguous();
  return {dense.data_ptr<float>(), dense.data_ptr<float>() + dense.numel()};
}

void AddNamed(const std::string& prefix, const TensorList& list, Tensors& named) {
  for (size_t i = 0; i < list.size(); ++i) {
    named[prefix + kNames[i]] = {list[i].sizes().vec(), ValuesOf(list[i])};
  }
}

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
    const at::Tensor hidden = at::relu(sums + model[kInputBias]);
    const at::Tensor slot = ToTorch(slots);
    owner = ToTorch(owners);
    values = at::tanh(at::mv(hidden, model[kValueWeight]) + model[kValueBias]);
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
    at::_foreach_mul_(gradients, outer[0].item());
    gradients.resize(gradients.size() + 3);  // None for the arguments that are not tensors.
    return gradients;
  }
};

class SparseTrainer final : public Trainer {
 public:
  explicit SparseTrainer(const TrainerOptions& options)
      : value_weight_(options.value_weight), fused_(options.fused), adam_(options.adam) {
    UseThisThreadOnly();
    const Encoding& encoding = options.encoding;
    const int64_t width = options.width;
    const int64_t groups = std::max(std::ranges::max(encoding.groups) + 1, 1);
    Tensor membership = Tensor::Of({encoding.features, groups});
    for (int feature = 0; feature < encoding.features; ++feature) {
      const int group = encoding.groups[feature];
      if (group >= 0) membership.values[feature * groups + group] = 1;
    }
    membership_ = ToTorch(membership.values).view(membership.shape);

    Rng rng = Rng::For(options.seed, 0, Stream::kTraining);
    const auto add = [&](std::vector<int64_t> shape, float spread) {
      Tensor tensor = Tensor::Of(std::move(shape));
      for (float& value : tensor.values) value = spread * (2 * rng.UniformFloat() - 1);
      weights_.push_back(ToTorch(tensor.values).view(tensor.shape).clone().requires_grad_());
      average_.push_back(weights_.back().detach().clone());
    };
    add({encoding.features, width}, 0.02f);
    add({width}, 0);
    add({width}, 0.1f);
    add({1}, 0);
    add({encoding.slots, width}, 0.02f);
    add({encoding.slots}, 0);
    add({encoding.classes}, 0);
    add({groups, width}, 0.03f);
    first_moments_ = ZerosLike(weights_);
    second_moments_ = ZerosLike(weights_);
  }

  Losses Step(const Samples& batch, float learning_rate) override {
    Losses losses;
    const TensorList gradients = ComputeGradients(batch, losses);
    if (!std::isfinite(losses.value + losses.policy)) return losses;
    const at::NoGradGuard no_gradients;
    steps_.add_(1);
    at::_fused_adamw_(weights_, gradients, first_moments_, second_moments_, {},
                      TensorList(weights_.size(), steps_), learning_rate, adam_.beta1, adam_.beta2,
                      adam_.weight_decay, /*eps=*/1e-8, /*amsgrad=*/false,
                      /*maximize=*/false);
    // The moments of an input that is never active decay into denormal numbers, which are slow.
    if (static_cast<int64_t>(steps_.item<float>()) % 128 == 0) {
      for (const TensorList* moments : {&first_moments_, &second_moments_}) {
        for (const at::Tensor& moment : *moments) moment.copy_(at::hardshrink(moment, 1e-25));
      }
    }
    return losses;
  }

  Tensors Gradients(const Samples& batch) override {
    Losses losses;
    Tensors named;
    AddNamed("", ComputeGradients(batch, losses), named);
    return named;
  }

  void UpdateAverage(float keep) override {
    UseThisThreadOnly();
    const at::NoGradGuard no_gradients;
    at::_foreach_lerp_(average_, weights_, 1 - keep);
  }

  Tensors Export() const override {
    Tensors named;
    AddNamed("", Fold(average_), named);
    return named;
  }

  void Predict(const LeafBatch& leaves, Predictions& predictions) const override {
    const PlainForward forward(Fold(average_), leaves);
    predictions = {ValuesOf(forward.values), ValuesOf(forward.logits)};
  }

  Tensors Save() const override {
    Tensors state = {{"steps", {{1}, ValuesOf(steps_)}}};
    for (const auto& [prefix, list] : Parts()) AddNamed(prefix, *list, state);
    return state;
  }

  void Restore(const Tensors& state) override {
    const at::NoGradGuard no_gradients;
    const auto restore = [&](const std::string& name, const at::Tensor& tensor) {
      const auto found = state.find(name);
      if (found == state.end() || std::ssize(found->second.values) != tensor.numel()) {
        throw InputError("the checkpoint's tensor '{}' does not fit; a run cannot change net.width",
                         name);
      }
      tensor.copy_(ToTorch(found->second.values).view(tensor.sizes()));
    };
    restore("steps", steps_);
    for (const auto& [prefix, list] : Parts()) {
      for (size_t i = 0; i < list->size(); ++i) restore(prefix + kNames[i], (*list)[i]);
    }
  }

 private:
  std::array<std::pair<std::string, const TensorList*>, 4> Parts() const {
    return {{{"weights.", &weights_},
             {"average.", &average_},
             {"first_moments.", &first_moments_},
             {"second_moments.", &second_moments_}}};
  }

  // From the parameters to a model's tensors.
  TensorList Fold(const TensorList& parameters) const {
    UseThisThreadOnly();
    TensorList model(parameters.begin(), parameters.begin() + kSharedRows);
    model[kInputWeight] = at::addmm(model[kInputWeight], membership_, parameters[kSharedRows]);
    model[kPolicyClass] = model[kPolicyClass] * kClassGain;
    return model;
  }

  TensorList ComputeGradients(const Samples& batch, Losses& losses) const {
    const TensorList model = Fold(weights_);
    const at::Tensor loss =
        fused_ ? FusedLoss::apply(at::TensorList(model), &batch, value_weight_, &losses)
               : PlainForward(model, batch.leaves).Loss(batch, value_weight_, losses);
    TensorList gradients = torch::autograd::grad({loss}, weights_);
    for (at::Tensor& gradient : gradients) gradient = gradient.contiguous();
    return gradients;
  }

  const float value_weight_;
  const bool fused_;
  const AdamOptions adam_;
  // 1 where an input belongs to a group.
  at::Tensor membership_;
  TensorList weights_;
  TensorList average_;
  TensorList first_moments_;
  TensorList second_moments_;
  at::Tensor steps_ = at::scalar_tensor(0);
};

}  // namespace

Trainer* AleaNewTrainerV2(const TrainerOptions& options) { return new SparseTrainer(options); }

}  // namespace alea
