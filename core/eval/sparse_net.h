#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "alea/core/eval/net.h"
#include "alea/core/eval/sparse_kernels.h"
#include "alea/core/eval/sparse_layers.h"
#include "alea/core/game/encoding.h"
#include "alea/core/util/portable_math.h"

namespace alea {

// A sparse model in 16-bit integers, for use inside search. Immutable.
class SparseNet final : public Net {
 public:
  // Throws `InputError` if the model is of another kind or its shapes disagree.
  explicit SparseNet(const Model& model, const SparseKernels& kernels = DefaultSparseKernels());

  // How many numbers the hidden layer takes, padding included.
  int width() const { return width_; }
  const sparse::Shape& shape() const { return shape_; }

  // Drops the features that it does not know, and returns those that are left.
  std::span<uint16_t> Known(std::span<uint16_t> features) const {
    return features.first(KeepKnown(shape_.counts, features, features.data()));
  }

  // Fills `hidden`, and returns the value for the player to act. It drops from `features` those
  // that it does not know.
  float MoverValue(std::span<uint16_t> features, int16_t* hidden) const {
    return MoverValue(bias_.data(), Known(features), hidden);
  }

  // For incremental updates: an accumulator with no feature, a change to one (see
  // `SparseKernels::update`), and the value of one with some more features, which it must know.
  const std::vector<int16_t>& EmptyAccumulator() const { return empty_accumulator_; }
  bool Update(std::span<const uint16_t> added, std::span<const uint16_t> removed,
              int16_t* accumulator) const {
    return kernels_.update(input_.data(), width_, added.data(), added.size(), removed.data(),
                           removed.size(), accumulator);
  }
  float MoverValue(const int16_t* sums, std::span<const uint16_t> features, int16_t* hidden) const {
    const int bucket = features.empty() ? 0 : shape_.BucketOf(features.back());
    const int32_t dot =
        kernels_.forward(input_.data(), sums, value_.data() + bucket * width_, width_, ceiling_,
                         features.data(), features.size(), hidden);
    return Tanh(static_cast<float>(dot) * kDotScale + value_bias_);
  }

  // Writes a logit for each key, from the `hidden` that `MoverValue` filled.
  void Logits(const int16_t* hidden, std::span<const PolicyKey> keys, float* logits) const;

  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override;

 private:
  // Rows of integers that stand for floats times a scale.
  class Matrix {
   public:
    Matrix() = default;
    Matrix(const Tensor& tensor, int width, float scale);

    const int16_t* data() const { return blocks_.front().weights; }

   private:
    struct alignas(64) Block {
      int16_t weights[kSparseBlock];
    };

    std::vector<Block> blocks_;
  };

  // The hidden layer can hold up to 32, and a head's weights up to 16.
  static constexpr float kInputScale = 1024;
  static constexpr float kHeadScale = 2048;
  static constexpr float kDotScale = 1 / (kInputScale * kHeadScale);

  SparseNet(const Model& model, const sparse::Shape& shape, const SparseKernels& kernels);

  void Inner(const int16_t* hidden, int16_t* inner) const;

  const SparseKernels& kernels_;
  const sparse::Shape shape_;
  const int width_;
  const int policy_width_;
  const int16_t ceiling_;
  Matrix input_;
  Matrix bias_;
  std::vector<int16_t> empty_accumulator_;
  // A row for each bucket.
  Matrix value_;
  Matrix inner_;
  std::vector<int32_t> inner_bias_;
  Matrix policy_;
  float value_bias_;
  std::vector<float> slot_bias_;
  std::vector<float> class_bias_;
};

// Null for any other net: those only answer batches, which minimax cannot wait for.
inline std::shared_ptr<const SparseNet> AsSparse(const std::shared_ptr<const Net>& net) {
  return std::dynamic_pointer_cast<const SparseNet>(net);
}

}  // namespace alea
