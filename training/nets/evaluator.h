#pragma once

#include <memory>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/core/eval/model.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/training/nets/device.h"

namespace alea {

// A model of any architecture, ready to answer. Immutable.
class ModelEvaluator : public BatchEvaluator {
 public:
  virtual const ModelInfo& info() const = 0;
  // False if an index is out of range. Leaves from outside the process must be checked.
  virtual bool Accepts(const LeafBatch& leaves) const = 0;
  // The form that runs inside search. Null for a resnet, which only answers batches.
  virtual std::shared_ptr<const SparseNet> sparse() const { return nullptr; }
};

// A sparse model runs on the CPU, without libtorch; a resnet loads the module. Throws `InputError`
// for a malformed model, and for `kCuda` where there is none.
std::shared_ptr<const ModelEvaluator> MakeEvaluator(const Model& model, Device device);

}  // namespace alea
