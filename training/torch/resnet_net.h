#pragma once

// The resnet's forward pass, for training and for inference, on any device.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ATen/TensorOperators.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>

#include "alea/training/nets/torch_module.h"
#include "alea/training/torch/tensors.h"

namespace alea::resnet {

using Weights = std::map<std::string, at::Tensor>;

inline at::Device DeviceOf(const ResnetSetup& setup) {
  return setup.placement.cuda ? at::Device(at::kCUDA, 0) : at::Device(at::kCPU);
}

inline at::ScalarType TrunkTypeOf(const ResnetSetup& setup) {
  return setup.placement.mixed_precision ? at::kBFloat16 : at::kFloat;
}

// The model's grid, for use on the host.
class Layout {
 public:
  explicit Layout(const ResnetSetup& setup)
      : known_{setup.shape.features, setup.shape.slots, setup.shape.classes},
        inputs_(setup.shape.Inputs()),
        features_(Indices(setup.weights.at(kFeaturePlaces))),
        slots_(Indices(setup.weights.at(kSlotPlaces))) {}

  // Fills a row of `counts` for each of the leaves from `first` up to `end`.
  void Count(const LeafBatch& leaves, size_t first, size_t end, uint8_t* counts) const {
    std::fill_n(counts, (end - first) * inputs_, 0);
    for (size_t leaf = first; leaf < end; ++leaf, counts += inputs_) {
      for (const uint16_t feature : leaves.FeaturesOf(leaf)) {
        if (feature < known_.features) ++counts[features_[feature]];
      }
    }
  }

  PolicyKey KnownPartOf(PolicyKey key) const { return KnownPart(known_, key); }
  int32_t OutputOf(uint16_t slot) const { return slots_[slot]; }

 private:
  static std::vector<int32_t> Indices(const Tensor& places) {
    return {places.values.begin(), places.values.end()};
  }

  IndexCounts known_;
  size_t inputs_;
  std::vector<int32_t> features_;
  std::vector<int32_t> slots_;
};

// Both are 32-bit floats, with a row for each leaf.
struct Outputs {
  // By place, without the constants of the classes.
  at::Tensor logits;
  // The chances of a win, a draw and a loss for the player to act.
  at::Tensor results;

  at::Tensor MoverValues() const { return results.select(1, 0) - results.select(1, 2); }
};

// The convolutions run channels last, in `type`; the small layers of the heads stay in 32 bits.
class Net {
 public:
  // A layer has either a norm or, once that is folded in, a bias. In `training` the norms use the
  // batch's statistics, and update the running ones in `weights`.
  Net(const Shape& shape, const Weights& weights, at::ScalarType type, bool training)
      : shape_(shape), weights_(weights), type_(type), training_(training) {}

  Outputs Forward(const at::Tensor& counts) const {
    const int64_t placed = shape_.planes * shape_.Cells();
    const at::Tensor planes = counts.narrow(1, 0, placed)
                                  .view({-1, shape_.planes, shape_.rows, shape_.columns})
                                  .to(type_, false, true, at::MemoryFormat::ChannelsLast);
    const at::Tensor globals = at::linear(counts.narrow(1, placed, shape_.globals).to(type_),
                                          At("stem.global.weight").to(type_));
    at::Tensor x = Convolve(planes, "stem.conv");
    x.add_(globals.view({-1, shape_.width, 1, 1})).add_(At("stem.place").to(type_));
    x = Normalise(x, "stem.norm").relu_();
    for (int block = 0; block < shape_.blocks; ++block) {
      const std::string name = "blocks." + std::to_string(block);
      const at::Tensor inner = Normalise(Convolve(x, name + ".conv1"), name + ".norm1").relu_();
      x = Normalise(Convolve(inner, name + ".conv2"), name + ".norm2").add_(x).relu_();
    }

    const at::Tensor head = Flat(Normalise(Convolve(x, "head.conv"), "head.norm").relu_());
    const at::Tensor hidden =
        at::linear(head, At("head.linear.weight"), At("head.linear.bias")).relu();
    const at::Tensor logits = at::cat(
        {Flat(Convolve(x, "policy.conv")), at::linear(hidden, At("policy.global.weight"))}, 1);
    return {logits + At("policy.bias"),
            at::linear(hidden, At("value.weight"), At("value.bias")).softmax(1)};
  }

 private:
  const at::Tensor& At(const std::string& name) const { return weights_.at(name); }

  static at::Tensor Flat(const at::Tensor& x) {
    return x.to(at::kFloat, false, true, at::MemoryFormat::Contiguous).flatten(1);
  }

  at::Tensor Convolve(const at::Tensor& x, const std::string& name) const {
    const at::Tensor kernel =
        At(name + ".weight").to(type_).contiguous(at::MemoryFormat::ChannelsLast);
    const auto bias = weights_.find(name + ".bias");
    const int64_t padding = kernel.size(2) / 2;
    return at::conv2d(x, kernel,
                      bias != weights_.end() ? std::optional(bias->second) : std::nullopt,
                      /*stride=*/1, padding);
  }

  at::Tensor Normalise(const at::Tensor& x, const std::string& name) const {
    if (!weights_.contains(name + ".weight")) return x;
    return at::batch_norm(x, At(name + ".weight"), At(name + ".bias"), At(name + ".running_mean"),
                          At(name + ".running_var"), training_, /*momentum=*/0.1, kNormEpsilon,
                          /*cudnn_enabled=*/true);
  }

  const Shape& shape_;
  const Weights& weights_;
  const at::ScalarType type_;
  const bool training_;
};

}  // namespace alea::resnet
