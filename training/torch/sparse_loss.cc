#include "alea/training/torch/sparse_loss.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "alea/core/eval/sparse_net.h"

namespace alea {
namespace {

// Eight floats, in whatever registers the processor has.
using Lanes [[gnu::vector_size(32), gnu::aligned(4), gnu::may_alias]] = float;
constexpr int kLanes = 8;
constexpr int kBlock = TrainerOptions::kWidthStep;
constexpr int kVectors = kBlock / kLanes;

Lanes* LanesAt(float* values) { return reinterpret_cast<Lanes*>(values); }

class SampleLoss {
 public:
  SampleLoss(const SparseArrays& weights, const SparseArrays& gradients, size_t width)
      : weights_(weights), gradients_(gradients), width_(width) {}

  void ComputeHidden(std::span<const uint16_t> features) {
    for (size_t at = 0; at < width_; at += kBlock) {
      Lanes sums[kVectors];
      for (int v = 0; v < kVectors; ++v) sums[v] = LanesAt(weights_.input_bias + at)[v];
      for (const uint16_t feature : features) {
        const Lanes* row = LanesAt(weights_.input_weight + feature * width_ + at);
        for (int v = 0; v < kVectors; ++v) sums[v] += row[v];
      }
      for (int v = 0; v < kVectors; ++v) {
        LanesAt(hidden_ + at)[v] = sums[v] > 0 ? sums[v] : 0;
        LanesAt(slope_ + at)[v] = Lanes{};
      }
    }
  }

  // These two return the loss, and add its gradient times `weight`.
  float ValueHead(float target, float weight) {
    const float value = std::tanh(Dot(weights_.value_weight) + *weights_.value_bias);
    const float slope = weight * 2 * (value - target) * (1 - value * value);
    *gradients_.value_bias += slope;
    BackThroughDot(slope, weights_.value_weight, gradients_.value_weight);
    return (value - target) * (value - target);
  }

  float PolicyHead(std::span<const PolicyKey> keys, std::span<const float> targets, float weight) {
    logits_.resize(keys.size());
    shares_.resize(keys.size());
    float top = -INFINITY;
    for (size_t i = 0; i < keys.size(); ++i) {
      logits_[i] = Dot(weights_.policy_weight + keys[i].slot * width_) +
                   weights_.policy_bias[keys[i].slot] + weights_.policy_class[keys[i].action_class];
      top = std::max(top, logits_[i]);
    }
    // The floor keeps denormal numbers, which are slow, out of the gradients.
    for (size_t i = 0; i < keys.size(); ++i) shares_[i] = Exp(std::max(logits_[i] - top, -30.0f));
    float sum = 0;
    float loss = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
      sum += shares_[i];
      loss += targets[i] * (top - logits_[i]);
    }
    for (size_t i = 0; i < keys.size(); ++i) {
      const float slope = weight * (shares_[i] / sum - targets[i]);
      const size_t row = keys[i].slot * width_;
      gradients_.policy_bias[keys[i].slot] += slope;
      gradients_.policy_class[keys[i].action_class] += slope;
      BackThroughDot(slope, weights_.policy_weight + row, gradients_.policy_weight + row);
    }
    return loss + std::log(sum);
  }

  void BackThroughHidden(std::span<const uint16_t> features) {
    for (size_t at = 0; at < width_; at += kBlock) {
      Lanes slopes[kVectors];
      for (int v = 0; v < kVectors; ++v) {
        slopes[v] = LanesAt(hidden_ + at)[v] > 0 ? LanesAt(slope_ + at)[v] : 0;
        LanesAt(gradients_.input_bias + at)[v] += slopes[v];
      }
      for (const uint16_t feature : features) {
        Lanes* row = LanesAt(gradients_.input_weight + feature * width_ + at);
        for (int v = 0; v < kVectors; ++v) row[v] += slopes[v];
      }
    }
  }

 private:
  float Dot(float* row) {
    Lanes sum{};
    for (size_t at = 0; at < width_; at += kBlock) {
      for (int v = 0; v < kVectors; ++v) sum += LanesAt(row + at)[v] * LanesAt(hidden_ + at)[v];
    }
    sum += __builtin_shufflevector(sum, sum, 4, 5, 6, 7, 0, 1, 2, 3);
    sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1, 6, 7, 4, 5);
    return sum[0] + sum[1];
  }

  void BackThroughDot(float slope, float* row, float* row_gradient) {
    for (size_t at = 0; at < width_; at += kBlock) {
      for (int v = 0; v < kVectors; ++v) {
        LanesAt(row_gradient + at)[v] += slope * LanesAt(hidden_ + at)[v];
        LanesAt(slope_ + at)[v] += slope * LanesAt(row + at)[v];
      }
    }
  }

  const SparseArrays weights_;
  const SparseArrays gradients_;
  const size_t width_;
  // The hidden layer, and the loss's slope in each of its units.
  alignas(64) float hidden_[sparse::kMaxWidth];
  alignas(64) float slope_[sparse::kMaxWidth];
  std::vector<float> logits_;
  std::vector<float> shares_;
};

[[gnu::always_inline]] inline Losses BatchLoss(const SparseArrays& weights, int width,
                                               const Samples& batch, float value_weight,
                                               const SparseArrays& gradients) {
  SampleLoss sample(weights, gradients, width);
  const float share = 1 / static_cast<float>(batch.size());
  Losses losses;
  for (size_t leaf = 0; leaf < batch.size(); ++leaf) {
    sample.ComputeHidden(batch.leaves.FeaturesOf(leaf));
    losses.value += share * sample.ValueHead(batch.mover_values[leaf], share * value_weight);
    losses.policy +=
        share * sample.PolicyHead(batch.leaves.KeysOf(leaf), batch.PolicyOf(leaf), share);
    sample.BackThroughHidden(batch.leaves.FeaturesOf(leaf));
  }
  return losses;
}

#ifdef __x86_64__
[[gnu::target("avx2,fma"), gnu::flatten]] Losses BatchLossWithAvx2(const SparseArrays& weights,
                                                                   int width, const Samples& batch,
                                                                   float value_weight,
                                                                   const SparseArrays& gradients) {
  return BatchLoss(weights, width, batch, value_weight, gradients);
}
#endif

}  // namespace

Losses SparseLossAndGradient(const SparseArrays& weights, int width, const Samples& batch,
                             float value_weight, const SparseArrays& gradients) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return BatchLossWithAvx2(weights, width, batch, value_weight, gradients);
  }
#endif
  return BatchLoss(weights, width, batch, value_weight, gradients);
}

}  // namespace alea
