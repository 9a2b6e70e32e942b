#pragma once

// The one description of the `sparse` architecture. Loading, migration, the trainer's parameters
// and its autograd reference all go by this table, and the Python package by a copy that a test
// compares with it. The vector kernels are tested against those.
//
// Each layer is a sum of terms, one for each of its tensors, and then an activation:
//
//   hidden = relu(input.weight[each feature] + input.bias)
//   value  = tanh(value.weight . hidden + value.bias)
//   logit  = policy.weight[slot] . hidden + policy.bias[slot] + policy.class[class]

#include <array>
#include <cstdint>
#include <vector>

#include "alea/core/game/encoding.h"

namespace alea::sparse {

inline constexpr const char* kArchitecture = "sparse";
inline constexpr int kMaxWidth = 1024;

enum class Layer : uint8_t { kHidden, kValue, kLogit };
// What picks a tensor's rows.
enum class Axis : uint8_t { kNone, kFeature, kSlot, kClass };

struct Term {
  const char* tensor;
  Layer layer;
  Axis axis;
  // A row has a weight for each hidden unit. Beyond the hidden layer it is multiplied with that.
  bool wide;
  // A new net's weights are drawn from within this much of zero.
  float spread;

  std::vector<int64_t> Shape(const IndexCounts& counts, int64_t width) const {
    if (axis == Axis::kNone) return {wide ? width : 1};
    const int64_t rows = axis == Axis::kFeature ? counts.features
                         : axis == Axis::kSlot  ? counts.slots
                                                : counts.classes;
    return wide ? std::vector{rows, width} : std::vector{rows};
  }
};

inline constexpr const char* kInputWeight = "input.weight";
inline constexpr const char* kInputBias = "input.bias";
inline constexpr const char* kValueWeight = "value.weight";
inline constexpr const char* kValueBias = "value.bias";
inline constexpr const char* kPolicyWeight = "policy.weight";
inline constexpr const char* kPolicyBias = "policy.bias";
inline constexpr const char* kPolicyClass = "policy.class";

inline constexpr std::array<Term, 7> kTerms = {{
    {kInputWeight, Layer::kHidden, Axis::kFeature, true, 0.02f},
    {kInputBias, Layer::kHidden, Axis::kNone, true, 0},
    {kValueWeight, Layer::kValue, Axis::kNone, true, 0.1f},
    {kValueBias, Layer::kValue, Axis::kNone, false, 0},
    {kPolicyWeight, Layer::kLogit, Axis::kSlot, true, 0.02f},
    {kPolicyBias, Layer::kLogit, Axis::kSlot, false, 0},
    {kPolicyClass, Layer::kLogit, Axis::kClass, false, 0},
}};

}  // namespace alea::sparse
