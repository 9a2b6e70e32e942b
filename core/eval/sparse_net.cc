#include "alea/core/eval/sparse_net.h"

#include <algorithm>
#include <cmath>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr int64_t kAnySize = -1;
// An index has 16 bits.
constexpr int64_t kMaxRows = 1 << 16;
// Far above what training reaches. A logit's sum must stay finite.
constexpr float kMaxBias = 1e9;

const Tensor& Weights(const Model& model, const char* name, std::initializer_list<int64_t> shape) {
  const auto found = model.weights.find(name);
  const auto fits = [](int64_t size, int64_t wanted) {
    return wanted == kAnySize || size == wanted;
  };
  if (found == model.weights.end() || !std::ranges::equal(found->second.shape, shape, fits)) {
    throw InputError("model {} lacks tensor '{}', or has it in the wrong shape", model.info.id,
                     name);
  }
  return found->second;
}

Net::Sizes SizesOf(const Model& model) {
  if (model.info.architecture != sparse::kArchitecture) {
    throw InputError("model {} has the architecture {}, not '{}'", model.info.id,
                     Quoted(model.info.architecture), sparse::kArchitecture);
  }
  return {Weights(model, sparse::kInputWeight, {kAnySize, kAnySize}).shape[0],
          Weights(model, sparse::kPolicyBias, {kAnySize}).shape[0],
          Weights(model, sparse::kPolicyClass, {kAnySize}).shape[0]};
}

}  // namespace

SparseNet::Matrix::Matrix(const Tensor& tensor, int width, float scale) {
  const size_t columns = tensor.shape.back();
  const size_t rows = tensor.values.size() / columns;
  blocks_.resize(rows * width / kSparseBlock);
  Block* block = blocks_.data();
  for (size_t row = 0; row < rows; ++row) {
    for (size_t start = 0; start < columns; start += kSparseBlock, ++block) {
      const float* from = &tensor.values[row * columns + start];
      for (size_t i = 0; i < std::min<size_t>(kSparseBlock, columns - start); ++i) {
        const float scaled = std::min(std::max(from[i] * scale, -32767.0f), 32767.0f);
        block->weights[i] = static_cast<int16_t>(std::nearbyint(scaled));
      }
    }
  }
}

SparseNet::SparseNet(const Model& model, const SparseKernels& kernels)
    : Net(model.info, SizesOf(model)), kernels_(kernels) {
  const Tensor& input = Weights(model, sparse::kInputWeight, {kAnySize, kAnySize});
  const int64_t columns = input.shape[1];
  if (columns > sparse::kMaxWidth) {
    throw InputError("model {} is {} wide; the limit is {}", info().id, columns, sparse::kMaxWidth);
  }
  const Tensor& policy = Weights(model, sparse::kPolicyWeight, {kAnySize, columns});
  if (std::max(input.shape[0], policy.shape[0]) > kMaxRows) {
    throw InputError("model {} has more than the limit of {} inputs or slots", info().id,
                     WithCommas(kMaxRows));
  }
  width_ = static_cast<int>((columns + kSparseBlock - 1) / kSparseBlock * kSparseBlock);
  input_ = Matrix(input, width_, kInputScale);
  bias_ = Matrix(Weights(model, sparse::kInputBias, {columns}), width_, kInputScale);
  empty_accumulator_.assign(bias_.data(), bias_.data() + width_);
  for (int i = 0; i < width_; ++i) empty_accumulator_.push_back(std::abs(bias_.data()[i]));
  value_ = Matrix(Weights(model, sparse::kValueWeight, {columns}), width_, kHeadScale);
  policy_ = Matrix(policy, width_, kHeadScale);
  value_bias_ = Weights(model, sparse::kValueBias, {1}).values[0];
  slot_bias_ = Weights(model, sparse::kPolicyBias, {policy.shape[0]}).values;
  class_bias_ = Weights(model, sparse::kPolicyClass, {kAnySize}).values;
  const auto is_huge = [](float bias) { return std::abs(bias) > kMaxBias; };
  if (std::ranges::any_of(slot_bias_, is_huge) || std::ranges::any_of(class_bias_, is_huge)) {
    throw InputError("model {} has a policy bias over the limit of {}", info().id, kMaxBias);
  }
}

void SparseNet::Logits(const int16_t* hidden, std::span<const PolicyKey> keys,
                       float* logits) const {
  constexpr size_t kChunk = 128;
  int32_t dots[kChunk];
  for (size_t start = 0; start < keys.size(); start += kChunk) {
    const size_t count = std::min(kChunk, keys.size() - start);
    kernels_.dots(policy_.data(), hidden, width_, &keys[start], count, dots);
    for (size_t i = 0; i < count; ++i) {
      const PolicyKey key = keys[start + i];
      logits[start + i] = static_cast<float>(dots[i]) * kDotScale + slot_bias_[key.slot] +
                          class_bias_[key.action_class];
    }
  }
}

void SparseNet::Evaluate(const LeafBatch& leaves, Predictions& predictions) const {
  predictions.mover_values.resize(leaves.size());
  predictions.logits.resize(leaves.keys.size());
  alignas(64) int16_t hidden[sparse::kMaxWidth];
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    predictions.mover_values[leaf] = MoverValue(leaves.FeaturesOf(leaf), hidden);
    Logits(hidden, leaves.KeysOf(leaf), predictions.logits.data() + leaves.key_starts[leaf]);
  }
}

}  // namespace alea
