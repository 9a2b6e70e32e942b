#include "alea/core/eval/sparse_net.h"

#include <algorithm>
#include <cmath>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// An index has 16 bits.
constexpr int64_t kMaxRows = 1 << 16;
// Far above what training reaches. A logit's sum must stay finite.
constexpr float kMaxBias = 1e9;

int64_t RowsOf(const Model& model, const char* tensor) {
  const auto found = model.weights.find(tensor);
  return found == model.weights.end() || found->second.shape.empty() ? 0 : found->second.shape[0];
}

// Throws unless the model has the tensors of `sparse::kTerms`, within the limits.
IndexCounts CheckedCounts(const Model& model) {
  const std::string& id = model.info.id;
  if (model.info.architecture != sparse::kArchitecture) {
    throw InputError("model {} has the architecture {}, not '{}'", id,
                     Quoted(model.info.architecture), sparse::kArchitecture);
  }
  const IndexCounts counts = {RowsOf(model, sparse::kInputWeight),
                              RowsOf(model, sparse::kPolicyWeight),
                              RowsOf(model, sparse::kPolicyClass)};
  const int64_t width = RowsOf(model, sparse::kInputBias);
  if (width > sparse::kMaxWidth) {
    throw InputError("model {} is {} wide; the limit is {}", id, width, sparse::kMaxWidth);
  }
  if (std::max(counts.features, counts.slots) > kMaxRows) {
    throw InputError("model {} has more than the limit of {} inputs or slots", id,
                     WithCommas(kMaxRows));
  }
  for (const sparse::Term& term : sparse::kTerms) {
    const auto found = model.weights.find(term.tensor);
    if (found == model.weights.end() || found->second.shape != term.Shape(counts, width)) {
      throw InputError("model {} lacks tensor '{}', or has it in the wrong shape", id, term.tensor);
    }
  }
  return counts;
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
    : Net(model.info, CheckedCounts(model)), kernels_(kernels) {
  const Tensors& weights = model.weights;
  width_ = static_cast<int>((RowsOf(model, sparse::kInputBias) + kSparseBlock - 1) / kSparseBlock *
                            kSparseBlock);
  input_ = Matrix(weights.at(sparse::kInputWeight), width_, kInputScale);
  bias_ = Matrix(weights.at(sparse::kInputBias), width_, kInputScale);
  empty_accumulator_.assign(bias_.data(), bias_.data() + width_);
  for (int i = 0; i < width_; ++i) empty_accumulator_.push_back(std::abs(bias_.data()[i]));
  value_ = Matrix(weights.at(sparse::kValueWeight), width_, kHeadScale);
  policy_ = Matrix(weights.at(sparse::kPolicyWeight), width_, kHeadScale);
  value_bias_ = weights.at(sparse::kValueBias).values[0];
  slot_bias_ = weights.at(sparse::kPolicyBias).values;
  class_bias_ = weights.at(sparse::kPolicyClass).values;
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
