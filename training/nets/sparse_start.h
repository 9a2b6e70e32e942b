#pragma once

// The sparse net that a trainer starts with.

#include "alea/core/eval/sparse_layers.h"
#include "alea/training/nets/trainer.h"

namespace alea {

// The parameter that has a row for each group of features.
inline constexpr const char* kSharedRows = "input.shared";

sparse::Shape SparseShapeOf(const TrainerOptions& options);

// A tensor for each of `sparse::kTerms`, and the shared rows of `groups`. They are random, or else
// those of `options.start`. Rows that this lacks are 0, so the net gives the answers that it did.
// Throws `InputError` if it does not fit.
Tensors StartingWeights(const TrainerOptions& options, const sparse::Shape& shape, int groups);

}  // namespace alea
