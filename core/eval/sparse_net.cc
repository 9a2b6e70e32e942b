#include "alea/core/eval/sparse_net.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "alea/core/util/error.h"

namespace alea {
namespace {

// Far above what training reaches. A logit's sum must stay finite.
constexpr float kMaxBias = 1e9;

int Padded(int64_t width) {
  return static_cast<int>((width + kSparseBlock - 1) / kSparseBlock * kSparseBlock);
}

// The value's weights for each bucket.
Tensor ValueRows(const Tensors& weights) {
  const Tensor& common = weights.at(sparse::kValueWeight);
  if (!weights.contains(sparse::kValueBucket)) return common;
  Tensor rows = weights.at(sparse::kValueBucket);
  for (size_t i = 0; i < rows.values.size(); ++i) {
    rows.values[i] += common.values[i % common.values.size()];
  }
  return rows;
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
    : SparseNet(model, sparse::Shape::Of(model), kernels) {}

SparseNet::SparseNet(const Model& model, const sparse::Shape& shape, const SparseKernels& kernels)
    : Net(model.info, shape.counts),
      kernels_(kernels),
      shape_(shape),
      width_(Padded(shape.width)),
      policy_width_(Padded(shape.PolicyWidth())),
      ceiling_(static_cast<int16_t>(std::ceil(shape.ceiling * kInputScale))) {
  const Tensors& weights = model.weights;
  input_ = Matrix(weights.at(sparse::kInputWeight), width_, kInputScale);
  bias_ = Matrix(weights.at(sparse::kInputBias), width_, kInputScale);
  empty_accumulator_.assign(bias_.data(), bias_.data() + width_);
  for (int i = 0; i < width_; ++i) empty_accumulator_.push_back(std::abs(bias_.data()[i]));
  value_ = Matrix(ValueRows(weights), width_, kHeadScale);
  if (shape.inner_width > 0) {
    inner_ = Matrix(weights.at(sparse::kInnerWeight), width_, kHeadScale);
    for (const float bias : weights.at(sparse::kInnerBias).values) {
      const float scaled = std::clamp(bias * kInputScale, -32767.0f, 32767.0f);
      inner_bias_.push_back(static_cast<int32_t>(std::nearbyint(scaled)));
    }
  }
  policy_ = Matrix(weights.at(sparse::kPolicyWeight), policy_width_, kHeadScale);
  value_bias_ = weights.at(sparse::kValueBias).values[0];
  slot_bias_ = weights.at(sparse::kPolicyBias).values;
  class_bias_ = weights.at(sparse::kPolicyClass).values;
  const auto is_huge = [](float bias) { return std::abs(bias) > kMaxBias; };
  if (std::ranges::any_of(slot_bias_, is_huge) || std::ranges::any_of(class_bias_, is_huge)) {
    throw InputError("model {} has a policy bias over the limit of {}", info().id, kMaxBias);
  }
}

void SparseNet::Inner(const int16_t* hidden, int16_t* inner) const {
  static constexpr auto kUnits = [] {
    std::array<uint16_t, sparse::kMaxWidth> units{};
    std::iota(units.begin(), units.end(), 0);
    return units;
  }();
  constexpr int kHeadBits = std::bit_width(static_cast<unsigned>(kHeadScale)) - 1;
  int32_t dots[sparse::kMaxWidth];
  kernels_.dots(inner_.data(), hidden, width_, kUnits.data(), inner_bias_.size(), dots);
  for (size_t i = 0; i < inner_bias_.size(); ++i) {
    inner[i] = static_cast<int16_t>(std::clamp((dots[i] >> kHeadBits) + inner_bias_[i], 0, 32767));
  }
  std::fill(inner + inner_bias_.size(), inner + policy_width_, 0);
}

void SparseNet::Logits(const int16_t* hidden, std::span<const PolicyKey> keys,
                       float* logits) const {
  alignas(64) int16_t inner[sparse::kMaxWidth];
  if (shape_.inner_width > 0) Inner(std::exchange(hidden, inner), inner);
  constexpr size_t kChunk = 128;
  uint16_t slots[2 * kChunk];
  uint16_t second_places[kChunk];
  int32_t dots[2 * kChunk];
  for (size_t start = 0; start < keys.size(); start += kChunk) {
    const auto chunk = keys.subspan(start, std::min(kChunk, keys.size() - start));
    const size_t count = sparse::ListSlots(shape_.counts, chunk, slots, second_places);
    kernels_.dots(policy_.data(), hidden, policy_width_, slots, count, dots);
    float terms[2 * kChunk];
    for (size_t place = 0; place < count; ++place) {
      terms[place] = static_cast<float>(dots[place]) * kDotScale + slot_bias_[slots[place]];
    }
    for (size_t i = 0; i < chunk.size(); ++i) {
      const PolicyKey key = KnownPart(shape_.counts, chunk[i]);
      float logit = terms[i] + class_bias_[key.action_class];
      if (key.second_slot != 0) logit += terms[second_places[i]];
      if (key.second_class != 0) logit += class_bias_[key.second_class];
      logits[start + i] = logit;
    }
  }
}

void SparseNet::Evaluate(const LeafBatch& leaves, Predictions& predictions) const {
  predictions.mover_values.resize(leaves.size());
  predictions.logits.resize(leaves.keys.size());
  alignas(64) int16_t hidden[sparse::kMaxWidth];
  std::vector<uint16_t> features;
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    features.assign(leaves.FeaturesOf(leaf).begin(), leaves.FeaturesOf(leaf).end());
    predictions.mover_values[leaf] = MoverValue(features, hidden);
    Logits(hidden, leaves.KeysOf(leaf), predictions.logits.data() + leaves.key_starts[leaf]);
  }
}

}  // namespace alea
