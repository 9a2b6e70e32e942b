#include "alea/training/nets/sparse_gradient.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "alea/core/eval/sparse_kernels.h"
#include "alea/core/eval/vector_targets.h"
#include "alea/core/util/portable_math.h"

#define HWY_TARGET_INCLUDE "alea/training/nets/sparse_gradient.cc"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace alea::gradient::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kTag;
using Floats = hn::Vec<decltype(kTag)>;
constexpr size_t kFloats = hn::MaxLanes(kTag);
// A dot product keeps this many partial sums, whatever the vectors hold.
constexpr size_t kPartialSums = 16;
constexpr size_t kDotRows = 4;

template <int kVectors, bool kScaled>
HWY_INLINE void AddBlock(const float* rows, size_t width, const uint16_t* indices,
                         const float* scales, size_t count, const float* start, float* sum) {
  Floats sums[kVectors];
  for (int v = 0; v < kVectors; ++v) sums[v] = hn::LoadU(kTag, start + v * kFloats);
  for (size_t i = 0; i < count; ++i) {
    const float* row = rows + indices[i] * width;
    for (int v = 0; v < kVectors; ++v) {
      const Floats weights = hn::LoadU(kTag, row + v * kFloats);
      sums[v] += kScaled ? weights * hn::Set(kTag, scales[i]) : weights;
    }
  }
  for (int v = 0; v < kVectors; ++v) hn::StoreU(sums[v], kTag, sum + v * kFloats);
}

template <bool kScaled>
HWY_INLINE void SumRows(const float* rows, size_t width, const uint16_t* indices,
                        const float* scales, size_t count, const float* start, float* sum) {
  constexpr int kNarrow = TrainerOptions::kWidthStep / kFloats;
  size_t at = 0;
  for (; at + 8 * kFloats <= width; at += 8 * kFloats) {
    AddBlock<8, kScaled>(rows + at, width, indices, scales, count, start + at, sum + at);
  }
  for (; at < width; at += kNarrow * kFloats) {
    AddBlock<kNarrow, kScaled>(rows + at, width, indices, scales, count, start + at, sum + at);
  }
}

void AddRows(const float* rows, size_t width, const uint16_t* indices, const float* scales,
             size_t count, float* sum) {
  scales != nullptr ? SumRows<true>(rows, width, indices, scales, count, sum, sum)
                    : SumRows<false>(rows, width, indices, scales, count, sum, sum);
}

void AddArrays(const float* a, const float* b, size_t count, float* sum) {
  for (size_t i = 0; i < count; i += kFloats) {
    hn::StoreU(hn::LoadU(kTag, a + i) + hn::LoadU(kTag, b + i), kTag, sum + i);
  }
}

// Adds the upper half to the lower, again and again.
template <typename Tag>
HWY_INLINE float Total(Tag /*tag*/, hn::Vec<Tag> sums) {
  if constexpr (hn::MaxLanes(Tag()) == 1) {
    return hn::GetLane(sums);
  } else {
    constexpr hn::Half<Tag> kHalf;
    return Total(kHalf, hn::LowerHalf(kHalf, sums) + hn::UpperHalf(kHalf, sums));
  }
}

// The dot products of `hidden` with several rows, which share the work of loading it.
template <size_t kRows>
HWY_INLINE void Dots(const float* rows, const uint16_t* indices, const float* hidden, size_t width,
                     float* dots) {
  constexpr size_t kVectors = kPartialSums / kFloats;
  Floats sums[kRows][kVectors];
  for (auto& row : sums) {
    for (Floats& sum : row) sum = hn::Zero(kTag);
  }
  for (size_t at = 0; at < width; at += 2 * kPartialSums) {
    for (size_t v = 0; v < kVectors; ++v) {
      const size_t low = at + v * kFloats;
      const size_t high = low + kPartialSums;
      for (size_t r = 0; r < kRows; ++r) {
        const float* row = rows + indices[r] * width;
        sums[r][v] += hn::LoadU(kTag, row + low) * hn::LoadU(kTag, hidden + low) +
                      hn::LoadU(kTag, row + high) * hn::LoadU(kTag, hidden + high);
      }
    }
  }
  for (size_t r = 0; r < kRows; ++r) {
    for (size_t half = kVectors / 2; half > 0; half /= 2) {
      for (size_t v = 0; v < half; ++v) sums[r][v] += sums[r][v + half];
    }
    dots[r] = Total(kTag, sums[r][0]);
  }
}

HWY_INLINE float Dot(const float* row, const float* hidden, size_t width) {
  constexpr uint16_t kFirst = 0;
  float dot = 0;
  Dots<1>(row, &kFirst, hidden, width, &dot);
  return dot;
}

// Room for one sample's actions.
struct PolicyScratch {
  std::vector<uint16_t> slots;
  std::vector<float> logits;
  std::vector<float> shares;
};

// Returns the cross-entropy, and adds the slopes that it gives the hidden layer.
HWY_INLINE float PolicyHead(const SparseWeights& weights, std::span<const PolicyKey> keys,
                            const float* targets, float share, const float* hidden,
                            PolicyScratch& scratch, float* slopes, float* hidden_slopes) {
  const size_t padded = (keys.size() + kPartialSums - 1) / kPartialSums * kPartialSums;
  if (scratch.logits.size() < padded) {
    scratch = {std::vector<uint16_t>(padded), std::vector<float>(padded),
               std::vector<float>(padded)};
  }
  float* HWY_RESTRICT logits = scratch.logits.data();
  float* HWY_RESTRICT shares = scratch.shares.data();
  // Slots beyond the keys are those of earlier samples, or 0, so they too have a row.
  for (size_t i = 0; i < keys.size(); ++i) scratch.slots[i] = keys[i].slot;
  for (size_t i = 0; i < keys.size(); i += kDotRows) {
    Dots<kDotRows>(weights.policy, &scratch.slots[i], hidden, weights.width, logits + i);
  }
  float top = -INFINITY;
  float target_sum = 0;
  float target_logit = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    logits[i] += weights.policy_bias[keys[i].slot] + weights.policy_class[keys[i].action_class];
    top = std::max(top, logits[i]);
    target_sum += targets[i];
    target_logit += targets[i] * logits[i];
  }
  // The floor keeps denormal numbers, which are slow, out of the gradients.
  for (size_t i = 0; i < padded; ++i) shares[i] = Exp(std::max(logits[i] - top, -30.0f));
  float sum = 0;
  for (size_t i = 0; i < keys.size(); ++i) sum += shares[i];
  const float scale = target_sum / sum;
  for (size_t i = 0; i < keys.size(); ++i) slopes[i] = share * (shares[i] * scale - targets[i]);
  SumRows<true>(weights.policy, weights.width, scratch.slots.data(), slopes, keys.size(),
                hidden_slopes, hidden_slopes);
  return keys.empty() ? 0 : target_sum * (top + Log(sum)) - target_logit;
}

Losses Pass(const SparseWeights& weights, const Samples& samples, float value_share,
            float policy_share, const Activations& out) {
  const size_t width = weights.width;
  const Floats zero = hn::Zero(kTag);
  PolicyScratch scratch;
  Losses sums;
  // One matrix at a time, since the cache does not hold both.
  for (size_t leaf = 0; leaf < samples.size(); ++leaf) {
    float* const hidden = out.hidden + leaf * width;
    const std::span<const uint16_t> features = samples.leaves.FeaturesOf(leaf);
    SumRows<false>(weights.input, width, features.data(), nullptr, features.size(),
                   weights.input_bias, hidden);
    for (size_t at = 0; at < width; at += kFloats) {
      hn::StoreU(hn::Max(hn::LoadU(kTag, hidden + at), zero), kTag, hidden + at);
    }
  }
  for (size_t leaf = 0; leaf < samples.size(); ++leaf) {
    const float* const hidden = out.hidden + leaf * width;
    float* const slopes = out.hidden_slopes + leaf * width;
    const float value = Tanh(Dot(weights.value, hidden, width) + *weights.value_bias);
    const float error = value - samples.mover_values[leaf];
    const float slope = out.value_slopes[leaf] = value_share * 2 * error * (1 - value * value);
    sums.value += error * error;
    for (size_t at = 0; at < width; at += kFloats) {
      hn::StoreU(hn::LoadU(kTag, weights.value + at) * hn::Set(kTag, slope), kTag, slopes + at);
    }

    const size_t first_key = samples.leaves.key_starts[leaf];
    sums.policy +=
        PolicyHead(weights, samples.leaves.KeysOf(leaf), samples.policy.data() + first_key,
                   policy_share, hidden, scratch, out.logit_slopes + first_key, slopes);
    for (size_t at = 0; at < width; at += kFloats) {
      const auto active = hn::LoadU(kTag, hidden + at) > zero;
      hn::StoreU(hn::IfThenElseZero(active, hn::LoadU(kTag, slopes + at)), kTag, slopes + at);
    }
  }
  return sums;
}

void Adam(const AdamUpdate& update, const float* gradient, size_t count, float* weights,
          float* first, float* second) {
  const auto all = [](float value) HWY_ATTR { return hn::Set(kTag, value); };
  const auto direction = [&](Floats mean, Floats square) HWY_ATTR {
    return mean / (hn::Sqrt(square) * all(update.root_scale) + all(1e-8f));
  };
  // The moments of a unit that is never active would decay into denormal numbers.
  const auto flushed = [&](Floats moment) HWY_ATTR {
    return hn::IfThenElseZero(hn::Abs(moment) > all(1e-25f), moment);
  };
  for (size_t i = 0; i < count; i += kFloats) {
    const Floats slope = hn::LoadU(kTag, gradient + i);
    Floats mean = hn::LoadU(kTag, first + i);
    Floats square = hn::LoadU(kTag, second + i);
    Floats weight = hn::LoadU(kTag, weights + i) * all(update.keep);
    if (update.catch_up != 0) weight -= direction(mean, square) * all(update.catch_up);
    mean = flushed(mean * all(update.first_keep) + slope * all(update.first_take));
    square = flushed(square * all(update.second_keep) + slope * slope * all(update.second_take));
    hn::StoreU(weight - direction(mean, square) * all(update.rate), kTag, weights + i);
    hn::StoreU(mean, kTag, first + i);
    hn::StoreU(square, kTag, second + i);
  }
}

constexpr GradientKernels kKernels = {Pass, AddRows, AddArrays, Adam};

}  // namespace alea::gradient::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace alea {

const GradientKernels& DefaultGradientKernels() {
#if HWY_ARCH_X86_64
  const std::string_view path = DefaultSparseKernels().name;
  if (path == "avx512") return gradient::N_AVX3::kKernels;
  if (path == "avx2") return gradient::N_AVX2::kKernels;
#endif
  return gradient::HWY_STATIC_DISPATCH(kKernels);
}

}  // namespace alea
#endif
