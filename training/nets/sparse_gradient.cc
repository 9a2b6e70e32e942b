#include "alea/training/nets/sparse_gradient.h"

#include <algorithm>
#include <cmath>
#include <numeric>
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

// Of the rows that `indices` pick. It may read and write up to `kDotRows` places beyond `count`.
HWY_INLINE void DotsOfRows(const float* rows, const uint16_t* indices, size_t count,
                           const float* layer, size_t width, float* dots) {
  for (size_t i = 0; i < count; i += kDotRows) {
    Dots<kDotRows>(rows, indices + i, layer, width, dots + i);
  }
}

void BeginUses(RowUses& uses) {
  uses.rows.clear();
  uses.slopes.clear();
  uses.starts.assign(1, 0);
}

void AddUses(const uint16_t* rows, const float* slopes, size_t count, RowUses& uses) {
  uses.rows.insert(uses.rows.end(), rows, rows + count);
  uses.slopes.insert(uses.slopes.end(), slopes, slopes + count);
  uses.starts.push_back(static_cast<uint32_t>(uses.rows.size()));
}

// The policy's forward and backward pass, for one sample after another.
class PolicyHead {
 public:
  PolicyHead(const SparseWeights& weights, float share, const Activations& out)
      : weights_(weights),
        width_(weights.shape.width),
        inner_width_(weights.shape.inner_width),
        share_(share),
        out_(out),
        units_(inner_width_),
        inner_slopes_(inner_width_) {}

  // Returns the cross-entropy, and adds the slopes that it gives the hidden layer.
  float Pass(const Samples& samples, size_t leaf, const float* hidden, float* hidden_slopes) {
    if (inner_width_ == 0) return Logits(samples, leaf, hidden, width_, hidden_slopes);
    float* const inner = out_.inner + leaf * inner_width_;
    std::iota(units_.begin(), units_.end(), 0);
    DotsOfRows(weights_.inner, units_.data(), inner_width_, hidden, width_, inner);
    for (size_t i = 0; i < inner_width_; ++i) {
      inner[i] = std::max(inner[i] + weights_.inner_bias[i], 0.0f);
      inner_slopes_[i] = 0;
    }
    const float loss = Logits(samples, leaf, inner, inner_width_, inner_slopes_.data());
    size_t active = 0;
    for (size_t i = 0; i < inner_width_; ++i) {
      units_[active] = static_cast<uint16_t>(i);
      inner_slopes_[active] = inner_slopes_[i];
      active += inner[i] > 0 ? 1 : 0;
    }
    SumRows<true>(weights_.inner, width_, units_.data(), inner_slopes_.data(), active,
                  hidden_slopes, hidden_slopes);
    AddUses(units_.data(), inner_slopes_.data(), active, out_.units);
    return loss;
  }

 private:
  float Logits(const Samples& samples, size_t leaf, const float* layer, size_t width,
               float* layer_slopes) {
    const std::span<const PolicyKey> keys = samples.leaves.KeysOf(leaf);
    const float* const targets = samples.PolicyOf(leaf).data();
    const size_t padded = (keys.size() + kPartialSums - 1) / kPartialSums * kPartialSums;
    // Slots beyond those listed are of earlier samples, or 0, so they too have a row.
    if (slots_.size() < 2 * padded + kDotRows) {
      for (auto* indices : {&slots_, &second_places_}) indices->resize(2 * padded + kDotRows);
      for (auto* numbers : {&logits_, &shares_}) numbers->resize(slots_.size());
    }
    float* HWY_RESTRICT logits = logits_.data();
    float* HWY_RESTRICT shares = shares_.data();
    const size_t count =
        sparse::ListSlots(weights_.shape.counts, keys, slots_.data(), second_places_.data());
    DotsOfRows(weights_.policy, slots_.data(), count, layer, width, logits);
    for (size_t i = 0; i < count; ++i) logits[i] += weights_.policy_bias[slots_[i]];
    float top = -INFINITY;
    float target_sum = 0;
    float target_logit = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
      logits[i] += weights_.policy_class[keys[i].action_class];
      if (keys[i].second_slot != 0) logits[i] += logits[second_places_[i]];
      if (keys[i].second_class != 0) logits[i] += weights_.policy_class[keys[i].second_class];
      top = std::max(top, logits[i]);
      target_sum += targets[i];
      target_logit += targets[i] * logits[i];
    }
    // The floor keeps denormal numbers, which are slow, out of the gradients.
    for (size_t i = 0; i < padded; ++i) shares[i] = Exp(std::max(logits[i] - top, -30.0f));
    float sum = 0;
    for (size_t i = 0; i < keys.size(); ++i) sum += shares[i];
    const float scale = target_sum / sum;
    // From here on, `shares` holds the slope of each slot.
    for (size_t i = 0; i < keys.size(); ++i) shares[i] = share_ * (shares[i] * scale - targets[i]);
    std::fill(shares + keys.size(), shares + count, 0.0f);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (keys[i].second_slot != 0) shares[second_places_[i]] += shares[i];
    }
    std::copy_n(shares, keys.size(), out_.logit_slopes + samples.leaves.key_starts[leaf]);
    SumRows<true>(weights_.policy, width, slots_.data(), shares, count, layer_slopes, layer_slopes);
    AddUses(slots_.data(), shares, count, out_.slots);
    return keys.empty() ? 0 : target_sum * (top + Log(sum)) - target_logit;
  }

  const SparseWeights& weights_;
  const size_t width_;
  const size_t inner_width_;
  const float share_;
  const Activations& out_;
  // Room for one sample.
  std::vector<uint16_t> units_;
  std::vector<float> inner_slopes_;
  std::vector<uint16_t> slots_;
  std::vector<uint16_t> second_places_;
  std::vector<float> logits_;
  std::vector<float> shares_;
};

// Replaces the sums with their activations, and writes the slope of the activation at each.
HWY_INLINE void Activate(float ceiling, size_t width, float* hidden, float* steepness) {
  const Floats zero = hn::Zero(kTag);
  const Floats top = hn::Set(kTag, ceiling);
  for (size_t at = 0; at < width; at += kFloats) {
    const Floats sum = hn::Max(hn::LoadU(kTag, hidden + at), zero);
    const Floats clipped = hn::Min(sum, top);
    hn::StoreU(ceiling > 0 ? clipped * clipped : sum, kTag, hidden + at);
    hn::StoreU(ceiling > 0 ? hn::IfThenElseZero(sum < top, sum + sum)
                           : hn::IfThenElseZero(sum > zero, hn::Set(kTag, 1)),
               kTag, steepness + at);
  }
}

Losses Pass(const SparseWeights& weights, const Samples& samples, float value_share,
            float policy_share, const Activations& out) {
  const sparse::Shape& shape = weights.shape;
  const size_t width = shape.width;
  for (RowUses* uses : {&out.buckets, &out.units, &out.slots}) BeginUses(*uses);
  // One matrix at a time, since the cache does not hold both.
  for (size_t leaf = 0; leaf < samples.size(); ++leaf) {
    const std::span<const uint16_t> features = samples.leaves.FeaturesOf(leaf);
    SumRows<false>(weights.input, width, features.data(), nullptr, features.size(),
                   weights.input_bias, out.hidden + leaf * width);
  }
  PolicyHead policy(weights, policy_share, out);
  Losses sums;
  for (size_t leaf = 0; leaf < samples.size(); ++leaf) {
    float* const hidden = out.hidden + leaf * width;
    float* const slopes = out.hidden_slopes + leaf * width;
    HWY_ALIGN float steepness[sparse::kMaxWidth];
    Activate(shape.ceiling, width, hidden, steepness);

    const std::span<const uint16_t> features = samples.leaves.FeaturesOf(leaf);
    const auto bucket =
        static_cast<uint16_t>(features.empty() ? 0 : shape.BucketOf(features.back()));
    const float* head = weights.value;
    if (shape.buckets > 0) {
      AddArrays(weights.value, weights.value_bucket + bucket * width, width, slopes);
      head = slopes;
    }
    const float value = FullTanh(Dot(head, hidden, width) + *weights.value_bias);
    const float error = value - samples.mover_values[leaf];
    // That of twice the cross-entropy. The squared error's would fade as a side gets ahead, and
    // leave won positions all alike. With luck taken out a target can lie beyond a win, and that
    // part must fade, or it would drive the weights up without end.
    const float target = samples.mover_values[leaf];
    const float excess = target - std::clamp(target, -1.0f, 1.0f);
    const float slope = out.value_slopes[leaf] = value_share * 2 * (error + excess * value * value);
    sums.value += error * error;
    if (shape.buckets > 0) AddUses(&bucket, &slope, 1, out.buckets);
    for (size_t at = 0; at < width; at += kFloats) {
      hn::StoreU(hn::LoadU(kTag, head + at) * hn::Set(kTag, slope), kTag, slopes + at);
    }

    sums.policy += policy.Pass(samples, leaf, hidden, slopes);
    for (size_t at = 0; at < width; at += kFloats) {
      hn::StoreU(hn::LoadU(kTag, slopes + at) * hn::Load(kTag, steepness + at), kTag, slopes + at);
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
