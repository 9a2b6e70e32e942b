#include "alea/training/nets/lazy_adam.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace alea {
namespace {

// A float holds a count up to here exactly, and the bias correction is long over by then.
constexpr int64_t kMostCounted = 1 << 24;

// By squaring, since the C library's may differ between machines. Never denormal as a float.
double Power(double base, int64_t exponent) {
  double power = 1;
  for (; exponent > 0 && power > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) power *= base;
  }
  return power < 1e-10 ? 0 : power;
}

template <typename Parameter>
auto ArraysOf(Parameter& parameter) {
  return std::array{std::pair("weights.", &parameter.weights),
                    std::pair("average.", &parameter.average),
                    std::pair("first_moments.", &parameter.first_moments),
                    std::pair("second_moments.", &parameter.second_moments)};
}

}  // namespace

Tensor LazyAdam::Parameter::TensorOf(const AlignedFloats& values) const {
  const int64_t count = shape.size() == 1 ? shape[0] : shape[0] * shape[1];
  return {shape, {values.begin(), values.begin() + count}};
}

void LazyAdam::Add(std::string name, const Tensor& start) {
  constexpr size_t kStep = TrainerOptions::kWidthStep;
  const size_t rows = start.shape.size() == 1 ? 1 : start.shape[0];
  const size_t columns = (start.shape.back() + kStep - 1) / kStep * kStep;
  const AlignedFloats zeros(rows * columns);
  AlignedFloats weights = zeros;
  std::ranges::copy(start.values, weights.begin());
  parameters_.push_back({std::move(name), start.shape, columns, weights, weights, zeros, zeros,
                         std::vector<int64_t>(rows)});
}

void LazyAdam::BeginStep(float learning_rate) {
  const int64_t step = std::min(++steps_, kMostCounted);
  learning_rate_ = learning_rate;
  update_ = {.keep = static_cast<float>(1 - learning_rate * options_.weight_decay),
             .first_keep = static_cast<float>(options_.beta1),
             .first_take = static_cast<float>(1 - options_.beta1),
             .second_keep = static_cast<float>(options_.beta2),
             .second_take = static_cast<float>(1 - options_.beta2),
             .rate = static_cast<float>(learning_rate / (1 - Power(options_.beta1, step))),
             .root_scale = static_cast<float>(1 / std::sqrt(1 - Power(options_.beta2, step)))};
}

void LazyAdam::Update(size_t parameter, size_t row, const float* gradient) {
  Parameter& own = parameters_[parameter];
  const int64_t missed =
      std::min(steps_ - 1 - std::exchange(own.updated[row], steps_), kMostCounted);
  AdamUpdate update = update_;
  if (missed > 0) {
    // Without a gradient, each step would have been this share of the one before.
    const double ratio = std::min(options_.beta1 / std::sqrt(options_.beta2 + 1e-12), 0.999);
    update.catch_up =
        static_cast<float>(learning_rate_ * ratio * (1 - Power(ratio, missed)) / (1 - ratio));
    update.keep = static_cast<float>(Power(update.keep, missed + 1));
    update.first_keep = static_cast<float>(Power(options_.beta1, missed + 1));
    update.second_keep = static_cast<float>(Power(options_.beta2, missed + 1));
  }
  const size_t at = row * own.columns;
  kernels_.adam(update, gradient, own.columns, &own.weights[at], &own.first_moments[at],
                &own.second_moments[at]);
}

void LazyAdam::UpdateAverage(float keep) {
  for (Parameter& parameter : parameters_) {
    std::ranges::transform(
        parameter.average, parameter.weights, parameter.average.begin(),
        [keep](float average, float weight) { return keep * average + (1 - keep) * weight; });
  }
}

Tensors LazyAdam::Save() const {
  const auto counted = [](int64_t count) {
    return static_cast<float>(std::min(count, kMostCounted));
  };
  Tensors state = {{"steps", {{1}, {counted(steps_)}}}};
  for (const Parameter& parameter : parameters_) {
    if (parameter.weights.empty()) continue;
    for (const auto& [prefix, values] : ArraysOf(parameter)) {
      state[prefix + parameter.name] = parameter.TensorOf(*values);
    }
    Tensor& missed = state["missed." + parameter.name] =
        Tensor::Of({std::ssize(parameter.updated)});
    std::ranges::transform(parameter.updated, missed.values.begin(),
                           [&](int64_t step) { return counted(steps_ - step); });
  }
  return state;
}

void LazyAdam::Restore(const Tensors& state) {
  const auto find = [&](const std::string& name, const std::vector<int64_t>& shape) -> auto& {
    const auto found = state.find(name);
    if (found == state.end() || found->second.shape != shape) throw CheckpointOfAnotherNet();
    return found->second.values;
  };
  const auto count = [](float value) {
    return static_cast<int64_t>(std::clamp<float>(value, 0, kMostCounted));
  };
  steps_ = count(find("steps", {1})[0]);
  for (Parameter& parameter : parameters_) {
    if (parameter.weights.empty()) {
      if (state.contains("weights." + parameter.name)) throw CheckpointOfAnotherNet();
      continue;
    }
    for (const auto& [prefix, values] : ArraysOf(parameter)) {
      std::ranges::copy(find(prefix + parameter.name, parameter.shape), values->begin());
    }
    // The first checkpoints came of an optimiser that updated every row at every step.
    std::ranges::fill(parameter.updated, steps_);
    if (!state.contains("missed." + parameter.name)) continue;
    std::ranges::transform(find("missed." + parameter.name, {std::ssize(parameter.updated)}),
                           parameter.updated.begin(),
                           [&](float missed) { return steps_ - count(missed); });
  }
}

}  // namespace alea
