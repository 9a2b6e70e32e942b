#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/hardshrink.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/autograd.h>

#include "alea/core/util/error.h"
#include "alea/training/nets/trainer.h"
#include "alea/training/torch/tensors.h"

namespace alea {

// A net's weights, their moving average, and AdamW's state.
class Parameters {
 public:
  explicit Parameters(const AdamOptions& adam) : adam_(adam) {}

  // One that is not `trained` is still averaged and saved.
  void Add(std::string name, const at::Tensor& start, bool trained = true) {
    weights_.push_back(start.clone().requires_grad_(trained));
    average_.push_back(start.clone());
    if (trained) {
      trained_names_.push_back(name);
      trained_.push_back(weights_.back());
      first_moments_.push_back(at::zeros_like(start));
      second_moments_.push_back(at::zeros_like(start));
    }
    names_.push_back(std::move(name));
  }

  // All three in the order of `Add`.
  const std::vector<std::string>& names() const { return names_; }
  const TensorList& weights() const { return weights_; }
  const TensorList& average() const { return average_; }

  void Descend(const at::Tensor& loss, float learning_rate) {
    const TensorList gradients = GradientsOf(loss);
    const at::NoGradGuard no_gradients;
    const at::Tensor step = trained_[0].new_full({}, ++steps_);
    at::_fused_adamw_(trained_, gradients, first_moments_, second_moments_, {},
                      TensorList(trained_.size(), step), learning_rate, adam_.beta1, adam_.beta2,
                      adam_.weight_decay, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
    // The moments of an input that is never active decay into denormal numbers, which are slow.
    if (steps_ % kStepsBetweenSweeps != 0) return;
    for (const TensorList* moments : {&first_moments_, &second_moments_}) {
      for (const at::Tensor& moment : *moments) moment.copy_(at::hardshrink(moment, 1e-25));
    }
    // The bias correction is long over by then, and a float still holds the count exactly.
    if (steps_ == kMostSteps) steps_ -= kStepsBetweenSweeps;
  }

  Tensors NamedGradients(const at::Tensor& loss) const {
    const TensorList gradients = GradientsOf(loss);
    Tensors named;
    for (size_t i = 0; i < trained_.size(); ++i) named[trained_names_[i]] = FromTorch(gradients[i]);
    return named;
  }

  void UpdateAverage(float keep) {
    const at::NoGradGuard no_gradients;
    at::_foreach_lerp_(average_, weights_, 1 - keep);
  }

  Tensors Save() const {
    Tensors state = {{"steps", {{1}, {static_cast<float>(steps_)}}}};
    for (const auto& [name, tensor] : State()) state[name] = FromTorch(tensor);
    return state;
  }

  void Restore(const Tensors& state) {
    const auto find = [&](const std::string& name, at::IntArrayRef shape) -> const Tensor& {
      const auto found = state.find(name);
      if (found == state.end() || found->second.shape != shape) throw CheckpointOfAnotherNet();
      return found->second;
    };
    const auto own = State();
    if (state.size() != own.size() + 1) throw CheckpointOfAnotherNet();
    const at::NoGradGuard no_gradients;
    for (const auto& [name, tensor] : own) tensor.copy_(ToTorch(find(name, tensor.sizes())));
    steps_ = std::clamp<int64_t>(std::llround(find("steps", {1}).values[0]), 0, kMostSteps - 1);
  }

 private:
  static constexpr int64_t kStepsBetweenSweeps = 128;
  static constexpr int64_t kMostSteps = 1 << 24;

  TensorList GradientsOf(const at::Tensor& loss) const {
    TensorList gradients = torch::autograd::grad({loss}, trained_);
    // The fused step wants the very strides of the weights, even on an axis of size 1.
    for (at::Tensor& gradient : gradients) {
      gradient = gradient.contiguous().view(-1).view(gradient.sizes());
    }
    return gradients;
  }

  std::vector<std::pair<std::string, at::Tensor>> State() const {
    std::vector<std::pair<std::string, at::Tensor>> state;
    for (size_t i = 0; i < names_.size(); ++i) {
      state.emplace_back("weights." + names_[i], weights_[i]);
      state.emplace_back("average." + names_[i], average_[i]);
    }
    for (size_t i = 0; i < trained_.size(); ++i) {
      state.emplace_back("first_moments." + trained_names_[i], first_moments_[i]);
      state.emplace_back("second_moments." + trained_names_[i], second_moments_[i]);
    }
    return state;
  }

  const AdamOptions adam_;
  std::vector<std::string> names_;
  TensorList weights_;
  TensorList average_;
  // Those of the weights that have gradients, and their state.
  std::vector<std::string> trained_names_;
  TensorList trained_;
  TensorList first_moments_;
  TensorList second_moments_;
  int64_t steps_ = 0;
};

}  // namespace alea
