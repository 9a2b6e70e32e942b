#pragma once

// The sparse trainer's inner loops, once for each instruction set. Every sum is taken in one order
// and without fused multiply-adds, so that all of them give the same bits.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "alea/core/eval/sparse_layers.h"
#include "alea/training/nets/trainer.h"

namespace alea {

// The tensors of a sparse model, in the order of `sparse::kTerms`.
struct SparseWeights {
  const sparse::Shape& shape;
  const float* input;
  const float* input_bias;
  const float* value;
  const float* value_bucket;
  const float* value_bias;
  const float* inner;
  const float* inner_bias;
  const float* policy;
  const float* policy_bias;
  const float* policy_class;
};

// The rows of a matrix that each of some samples uses, end to end, and the slope of each use. A
// slope is a derivative of the loss.
struct RowUses {
  std::vector<uint16_t> rows;
  std::vector<float> slopes;
  // Sample i has those from starts[i] up to starts[i + 1].
  std::vector<uint32_t> starts;
};

// What a pass over samples leaves for the gradient.
struct Activations {
  // A row for each sample: the hidden layer, the slopes of its sums, and any inner layer.
  float* hidden;
  float* hidden_slopes;
  float* inner;
  // One for each sample, before the tanh.
  float* value_slopes;
  // One for each key.
  float* logit_slopes;
  RowUses& buckets;
  RowUses& units;
  RowUses& slots;
};

// One update of AdamW:
//   weight = keep * weight - catch_up * first / (root_scale * sqrt(second) + epsilon)
//   first  = first_keep * first + first_take * gradient, and likewise second, with its square
//   weight = weight - rate * first / (root_scale * sqrt(second) + epsilon)
struct AdamUpdate {
  float keep;
  float catch_up;
  float first_keep;
  float first_take;
  float second_keep;
  float second_take;
  float rate;
  float root_scale;
};

struct GradientKernels {
  // Forward and backward as far as the hidden layer. The loss is `value_share` times each squared
  // error, plus `policy_share` times each cross-entropy. Returns the sums of those, unweighted.
  // The samples must hold only indices that the net knows.
  Losses (*pass)(const SparseWeights& weights, const Samples& samples, float value_share,
                 float policy_share, const Activations& out);
  // Adds the rows that `indices` pick to `sum`, in order, each times its scale if there are any.
  void (*add_rows)(const float* rows, size_t width, const uint16_t* indices, const float* scales,
                   size_t count, float* sum);
  void (*add)(const float* a, const float* b, size_t count, float* sum);
  // `count` is a multiple of `TrainerOptions::kWidthStep`, as every width is.
  void (*adam)(const AdamUpdate& update, const float* gradient, size_t count, float* weights,
               float* first, float* second);
};

// For the instruction set of `DefaultSparseKernels`.
const GradientKernels& DefaultGradientKernels();

}  // namespace alea
