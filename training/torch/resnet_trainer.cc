#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <ATen/ops/empty.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>

#include "alea/training/torch/module.h"
#include "alea/training/torch/parameters.h"
#include "alea/training/torch/resnet_net.h"

namespace alea {
namespace {

constexpr const char* kClasses = "policy.class";

// The keys of a batch, with a row of one length for each leaf.
struct PaddedKeys {
  PaddedKeys(const LeafBatch& leaves, const resnet::Layout& layout) {
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      length = std::max(length, leaves.KeysOf(leaf).size());
    }
    // Few lengths, so that the allocator can use its blocks again.
    length = (length / 16 + 1) * 16;
    masks.resize(leaves.size() * length, -1e9f);
    for (auto* indices : {&outputs, &classes, &second_outputs, &second_classes}) {
      indices->resize(masks.size());
    }
    has_second_slot = has_second_class = std::vector<float>(masks.size());
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      for (size_t at = leaf * length; const PolicyKey whole : leaves.KeysOf(leaf)) {
        const PolicyKey key = layout.KnownPartOf(whole);
        outputs[at] = layout.OutputOf(key.slot);
        classes[at] = key.action_class;
        second_outputs[at] = layout.OutputOf(key.second_slot);
        second_classes[at] = key.second_class;
        has_second_slot[at] = key.second_slot != 0 ? 1 : 0;
        has_second_class[at] = key.second_class != 0 ? 1 : 0;
        masks[at] = 0;
        used.push_back(at++);
      }
    }
  }

  size_t length = 0;
  std::vector<int64_t> outputs;
  std::vector<int64_t> classes;
  std::vector<int64_t> second_outputs;
  std::vector<int64_t> second_classes;
  // 1 or 0, as factors.
  std::vector<float> has_second_slot;
  std::vector<float> has_second_class;
  // Added to the logits, to rule the padding out.
  std::vector<float> masks;
  // Where each of the batch's keys went.
  std::vector<size_t> used;
};

class ResnetTrainer final : public Trainer {
 public:
  ResnetTrainer(const TrainerOptions& options, const ResnetSetup& setup)
      : value_weight_(options.value_weight),
        threads_(options.threads),
        shape_(setup.shape),
        device_(resnet::DeviceOf(setup)),
        type_(resnet::TrunkTypeOf(setup)),
        layout_(setup),
        parameters_(options.adam) {
    UseThreads(threads_);
    for (const auto& [name, tensor] : setup.weights) {
      if (name.starts_with("grid.")) {
        grid_[name] = tensor;
        continue;
      }
      const at::Tensor start = ToTorch(tensor).to(device_);
      parameters_.Add(name, name == kClasses ? start / kClassGain : start, !IsStatistic(name));
    }
  }

  Losses Step(const Samples& batch, float learning_rate) override {
    const resnet::Weights weights = WeightsForTraining();
    Losses losses;
    const at::Tensor loss = Loss(weights, batch, losses);
    if (!std::isfinite(losses.value + losses.policy)) return losses;
    parameters_.Descend(loss, learning_rate);
    for (size_t i = 0; i < parameters_.names().size(); ++i) {
      const std::string& name = parameters_.names()[i];
      if (IsStatistic(name)) parameters_.weights()[i].copy_(weights.at(name));
    }
    return losses;
  }

  Tensors Gradients(const Samples& batch) override {
    Losses losses;
    return parameters_.NamedGradients(Loss(WeightsForTraining(), batch, losses));
  }

  void UpdateAverage(float keep) override {
    UseThreads(threads_);
    parameters_.UpdateAverage(keep);
  }

  Tensors Export() const override {
    Tensors named = grid_;
    for (const auto& [name, tensor] : Fold(parameters_.average())) named[name] = FromTorch(tensor);
    return named;
  }

  void Predict(const LeafBatch& leaves, Predictions& predictions) const override {
    const resnet::Weights weights = Fold(parameters_.average());
    const PaddedKeys keys(leaves, layout_);
    const resnet::Outputs outputs =
        resnet::Net(shape_, weights, type_, /*training=*/false).Forward(CountsOf(leaves));
    const std::vector<float> logits = ValuesOf(LogitsOf(outputs, weights, keys));
    predictions = {ValuesOf(outputs.MoverValues()), {}};
    for (const size_t at : keys.used) predictions.logits.push_back(logits[at]);
  }

  Tensors Save() const override { return parameters_.Save(); }
  void Restore(const Tensors& state) override { parameters_.Restore(state); }

 private:
  static bool IsStatistic(const std::string& name) { return name.find(".running_") != name.npos; }

  // From the parameters to a model's tensors.
  resnet::Weights Fold(const TensorList& parameters) const {
    UseThreads(threads_);
    resnet::Weights weights;
    for (size_t i = 0; i < parameters.size(); ++i) weights[parameters_.names()[i]] = parameters[i];
    weights[kClasses] = weights[kClasses] * kClassGain;
    return weights;
  }

  // With copies of the running statistics, which only a sound step may change.
  resnet::Weights WeightsForTraining() const {
    resnet::Weights weights = Fold(parameters_.weights());
    for (auto& [name, tensor] : weights) {
      if (IsStatistic(name)) tensor = tensor.clone();
    }
    return weights;
  }

  template <typename T>
  at::Tensor Upload(const std::vector<T>& values) const {
    return ToTorch(values).to(device_);
  }

  at::Tensor CountsOf(const LeafBatch& leaves) const {
    const at::Tensor counts =
        at::empty({static_cast<int64_t>(leaves.size()), shape_.Inputs()},
                  at::TensorOptions(at::kByte).pinned_memory(device_.is_cuda()));
    layout_.Count(leaves, 0, leaves.size(), counts.data_ptr<uint8_t>());
    return counts.to(device_, at::kByte, /*non_blocking=*/true);
  }

  at::Tensor LogitsOf(const resnet::Outputs& outputs, const resnet::Weights& weights,
                      const PaddedKeys& keys) const {
    const std::vector<int64_t> sizes = {-1, static_cast<int64_t>(keys.length)};
    const auto placed = [&](const std::vector<int64_t>& places) {
      return outputs.logits.gather(1, Upload(places).view(sizes)).flatten();
    };
    const auto constant = [&](const std::vector<int64_t>& classes) {
      return weights.at(kClasses).index_select(0, Upload(classes));
    };
    return (placed(keys.outputs) + placed(keys.second_outputs) * Upload(keys.has_second_slot) +
            constant(keys.classes) + constant(keys.second_classes) * Upload(keys.has_second_class) +
            Upload(keys.masks))
        .view(sizes);
  }

  // The value's target fixes only the win's chance less the loss's, so the draw's chance has a
  // term of its own: its cross-entropy against whether the game was drawn.
  at::Tensor Loss(const resnet::Weights& weights, const Samples& batch, Losses& losses) const {
    const PaddedKeys keys(batch.leaves, layout_);
    std::vector<float> shares(keys.outputs.size());
    for (size_t i = 0; i < keys.used.size(); ++i) shares[keys.used[i]] = batch.policy[i];

    const resnet::Outputs outputs =
        resnet::Net(shape_, weights, type_, /*training=*/true).Forward(CountsOf(batch.leaves));
    const at::Tensor log_priors = LogitsOf(outputs, weights, keys).log_softmax(1);
    const at::Tensor policy = -(log_priors * Upload(shares).view_as(log_priors)).sum(1).mean();
    const at::Tensor value = (outputs.MoverValues() - Upload(batch.mover_values)).square().mean();
    const at::Tensor decisive = outputs.results.select(1, 0) + outputs.results.select(1, 2);
    const at::Tensor foreseen =
        at::where(Upload(batch.drawn).to(at::kBool), outputs.results.select(1, 1), decisive);
    const at::Tensor draw = -(foreseen + 1e-6).log().mean();

    const std::vector<float> both = ValuesOf(at::stack({value, policy}));
    losses = {both[0], both[1]};
    return value * value_weight_ + policy + draw;
  }

  const float value_weight_;
  const int threads_;
  const resnet::Shape shape_;
  const at::Device device_;
  const at::ScalarType type_;
  const resnet::Layout layout_;
  Tensors grid_;
  Parameters parameters_;
};

}  // namespace

std::unique_ptr<Trainer> NewResnetTrainer(const TrainerOptions& options, const ResnetSetup& setup) {
  return std::make_unique<ResnetTrainer>(options, setup);
}

}  // namespace alea
