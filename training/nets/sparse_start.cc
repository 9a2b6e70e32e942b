#include "alea/training/nets/sparse_start.h"

#include <algorithm>

#include "alea/core/dice/rng.h"

namespace alea {
namespace {

// Of a squared unit. A lower one learns more slowly, and a square of 4 would not fit the engine.
constexpr float kSquareCeiling = 3.9f;

void CopyRows(const Tensors& model, const char* name, Tensor& tensor) {
  const auto found = model.find(name);
  if (found == model.end()) return;
  const Tensor& from = found->second;
  if (from.values.size() > tensor.values.size() || from.shape.size() != tensor.shape.size() ||
      (from.shape.size() > 1 && from.shape[1] != tensor.shape[1])) {
    throw InputError("the tensor '{}' of the model to start from does not fit", name);
  }
  std::ranges::copy(from.values, tensor.values.begin());
}

}  // namespace

sparse::Shape SparseShapeOf(const TrainerOptions& options) {
  const Encoding& encoding = options.encoding;
  const SparseOptions& net = options.sparse;
  sparse::Shape shape = {.counts = encoding.Counts(),
                         .width = options.width,
                         .inner_width = net.policy_width,
                         .buckets = net.buckets ? encoding.buckets : 0,
                         .first_bucket = encoding.first_bucket,
                         .ceiling = net.squared ? kSquareCeiling : 0};
  if (net.lean && encoding.lean_features > 0) shape.counts.features = encoding.lean_features;
  return shape;
}

Tensors StartingWeights(const TrainerOptions& options, const sparse::Shape& shape, int groups) {
  Rng rng = Rng::For(options.seed, 0, Stream::kTraining);
  const auto random = [&](std::vector<int64_t> sizes, float spread) {
    Tensor tensor = Tensor::Of(std::move(sizes));
    if (options.start != nullptr) return tensor;
    for (float& value : tensor.values) value = spread * (2 * rng.UniformFloat() - 1);
    return tensor;
  };
  Tensors weights;
  for (const sparse::Term& term : sparse::kTerms) {
    Tensor& tensor = weights[term.tensor] = random(term.Sizes(shape), term.spread);
    if (options.start != nullptr) CopyRows(*options.start, term.tensor, tensor);
  }
  weights[kSharedRows] = random({std::max(groups, 1), shape.width}, 0.03f);
  if (options.start != nullptr) return weights;

  // The later features are rare, so noise in their rows would take long to wear off.
  std::vector<float>& inputs = weights[sparse::kInputWeight].values;
  if (const int lean = options.encoding.lean_features; lean > 0) {
    std::fill(inputs.begin() + lean * shape.width, inputs.end(), 0.0f);
  }
  // A square is flat at 0.
  if (shape.ceiling > 0) std::ranges::fill(weights[sparse::kInputBias].values, 0.3f);
  return weights;
}

}  // namespace alea
