#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <tbb/cache_aligned_allocator.h>

#include "alea/training/nets/sparse_gradient.h"

namespace alea {

using AlignedFloats = std::vector<float, tbb::cache_aligned_allocator<float>>;

// AdamW that leaves a row alone until a batch uses it. The row then makes up at once for the steps
// that it missed, in which its momentum and the weight decay would have moved it.
class LazyAdam {
 public:
  // A tensor, as rows that are updated whole.
  struct Parameter {
    std::string name;
    std::vector<int64_t> shape;
    // Padded to a multiple of `TrainerOptions::kWidthStep`.
    size_t columns = 0;
    AlignedFloats weights;
    AlignedFloats average;
    AlignedFloats first_moments;
    AlignedFloats second_moments;
    // For each row, the step that last updated it.
    std::vector<int64_t> updated;

    size_t rows() const { return updated.size(); }
    const float* Row(size_t row) const { return weights.data() + row * columns; }
    // One of the four arrays, without its padding.
    Tensor TensorOf(const AlignedFloats& values) const;
  };

  explicit LazyAdam(const AdamOptions& options) : options_(options) {}

  // A matrix keeps its rows, and a vector is one row. An empty tensor only holds its place.
  void Add(std::string name, const Tensor& start);
  const Parameter& operator[](size_t index) const { return parameters_[index]; }

  void BeginStep(float learning_rate);
  // Thread-safe for different rows.
  void Update(size_t parameter, size_t row, const float* gradient);

  // These are as `Trainer`'s.
  void UpdateAverage(float keep);
  Tensors Save() const;
  void Restore(const Tensors& state);

 private:
  const AdamOptions options_;
  const GradientKernels& kernels_ = DefaultGradientKernels();
  std::vector<Parameter> parameters_;
  int64_t steps_ = 0;
  float learning_rate_ = 0;
  // For a row that missed no step.
  AdamUpdate update_ = {};
};

}  // namespace alea
