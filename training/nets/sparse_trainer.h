#pragma once

#include <memory>

#include "alea/training/nets/trainer.h"

namespace alea {

// A step has four phases, each parallel within the caller's TBB arena: draw the samples, fold the
// shared rows into those that they use, pass the samples through the net, and update those rows.
// Its result is the same to the bit on any number of threads.
std::unique_ptr<Trainer> NewSparseTrainer(const TrainerOptions& options);

}  // namespace alea
