#pragma once

#include "alea/training/nets/trainer.h"
#include "alea/training/targets/samples.h"

namespace alea {

// The tensors of a sparse model (see sparse_net.h), or their gradients.
struct SparseArrays {
  float* input_weight;
  float* input_bias;
  float* value_weight;
  float* value_bias;
  float* policy_weight;
  float* policy_bias;
  float* policy_class;
};

// Computes the losses, and adds the gradient of `value_weight * value + policy` to `gradients`, in
// one pass that keeps each sample in the first-level cache.
Losses SparseLossAndGradient(const SparseArrays& weights, int width, const Samples& batch,
                             float value_weight, const SparseArrays& gradients);

}  // namespace alea
