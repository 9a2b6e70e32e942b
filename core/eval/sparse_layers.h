#pragma once

// The one description of the `sparse` architecture. Loading, the trainer's parameters and its
// autograd reference all go by this table, and the Python package by a copy that a test compares
// with it. The vector kernels are tested against those.
//
// Each layer is a sum of terms, one for each of its tensors, and then an activation:
//
//   hidden = activation(input.weight[each feature] + input.bias)
//   value  = tanh((value.weight + value.bucket[bucket]) . hidden + value.bias)
//   inner  = relu(policy.inner.weight hidden + policy.inner.bias), or else hidden itself
//   logit  = policy.weight[each slot] . inner + policy.bias[each slot] + policy.class[each class]

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/game/encoding.h"

namespace alea::sparse {

inline constexpr const char* kArchitecture = "sparse";
inline constexpr int kMaxWidth = 1024;

// Two tensors of one number, which are not trained. With the first, the activation clips each sum
// to between 0 and that number and squares it; without, it is ReLU. The second is as in `Encoding`.
inline constexpr const char* kCeiling = "shape.ceiling";
inline constexpr const char* kFirstBucket = "shape.first_bucket";

// All that one sparse net can have more or less of than another. A size of 0 means none.
struct Shape {
  IndexCounts counts;
  int64_t width = 0;
  int64_t inner_width = 0;
  int64_t buckets = 0;
  int64_t first_bucket = 0;
  float ceiling = 0;

  // Throws `InputError` unless the model has exactly the tensors of a shape within the limits.
  static Shape Of(const Model& model);

  // Of the layer that the logits read.
  int64_t PolicyWidth() const { return inner_width > 0 ? inner_width : width; }
  // `last` is a position's last feature.
  int BucketOf(int last) const {
    return last >= first_bucket && last < first_bucket + buckets
               ? last - static_cast<int>(first_bucket)
               : 0;
  }
  // Adds the tensors that are not trained.
  void Describe(Tensors& weights) const;
};

enum class Layer : uint8_t { kHidden, kValue, kInner, kLogit };
// What picks a tensor's rows. The inner layer's tensors have one for each of its units.
enum class Axis : uint8_t { kNone, kFeature, kBucket, kUnit, kSlot, kClass };

struct Term {
  const char* tensor;
  Layer layer;
  Axis axis;
  // A row has a weight for each unit of the layer before. In the hidden layer, of that itself.
  bool wide;
  // A new net's weights are drawn from within this much of zero.
  float spread;

  // It has no rows where the net lacks it.
  std::vector<int64_t> Sizes(const Shape& shape) const {
    const int64_t width = layer == Layer::kLogit ? shape.PolicyWidth() : shape.width;
    if (axis == Axis::kNone) return {wide ? width : 1};
    const std::array rows = {shape.counts.features, shape.buckets, shape.inner_width,
                             shape.counts.slots, shape.counts.classes};
    const int64_t count = rows[static_cast<size_t>(axis) - 1];
    return wide ? std::vector{count, width} : std::vector{count};
  }
};

inline constexpr const char* kInputWeight = "input.weight";
inline constexpr const char* kInputBias = "input.bias";
inline constexpr const char* kValueWeight = "value.weight";
inline constexpr const char* kValueBucket = "value.bucket";
inline constexpr const char* kValueBias = "value.bias";
inline constexpr const char* kInnerWeight = "policy.inner.weight";
inline constexpr const char* kInnerBias = "policy.inner.bias";
inline constexpr const char* kPolicyWeight = "policy.weight";
inline constexpr const char* kPolicyBias = "policy.bias";
inline constexpr const char* kPolicyClass = "policy.class";

inline constexpr std::array<Term, 10> kTerms = {{
    {kInputWeight, Layer::kHidden, Axis::kFeature, true, 0.02f},
    {kInputBias, Layer::kHidden, Axis::kNone, true, 0},
    {kValueWeight, Layer::kValue, Axis::kNone, true, 0.1f},
    {kValueBucket, Layer::kValue, Axis::kBucket, true, 0},
    {kValueBias, Layer::kValue, Axis::kNone, false, 0},
    {kInnerWeight, Layer::kInner, Axis::kUnit, true, 0.15f},
    {kInnerBias, Layer::kInner, Axis::kUnit, false, 0},
    {kPolicyWeight, Layer::kLogit, Axis::kSlot, true, 0.02f},
    {kPolicyBias, Layer::kLogit, Axis::kSlot, false, 0},
    {kPolicyClass, Layer::kLogit, Axis::kClass, false, 0},
}};

// Lists the rows of the policy that some keys need: the slot of each, and then their second slots,
// of which a run of equal ones is listed once. Returns how many, at most two for each key. A key
// with a second slot gets its place in that list.
inline size_t ListSlots(const IndexCounts& known, std::span<const PolicyKey> keys, uint16_t* slots,
                        uint16_t* second_places) {
  size_t count = keys.size();
  uint16_t last = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    const uint16_t second = KnownPart(known, keys[i]).second_slot;
    slots[i] = keys[i].slot;
    slots[count] = second;
    count += second != 0 && second != last ? 1 : 0;
    second_places[i] = static_cast<uint16_t>(count - 1);
    last = second;
  }
  return count;
}

}  // namespace alea::sparse
