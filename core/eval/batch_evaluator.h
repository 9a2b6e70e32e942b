#pragma once

#include <cstddef>
#include <utility>

#include "alea/core/game/encoding.h"

namespace alea {

// A net that answers for many leaves at once, here or on a server.
class BatchEvaluator {
 public:
  virtual ~BatchEvaluator() = default;

  // Thread-safe. Replaces the contents of `predictions`.
  virtual void Evaluate(const LeafBatch& leaves, Predictions& predictions) const = 0;
};

// Gathers the leaves of the many searches on one thread. Each adds its leaves and pauses; one
// `Flush` answers them all; each then reads its answers, which last until the next `Flush`.
class LeafQueue {
 public:
  explicit LeafQueue(const BatchEvaluator& evaluator) : evaluator_(evaluator) {}

  LeafBatch& leaves() { return leaves_; }
  const Predictions& predictions() const { return predictions_; }

  void Flush() {
    if (leaves_.size() == 0) return;
    evaluator_.Evaluate(leaves_, predictions_);
    leaves_.Clear();
  }

 private:
  const BatchEvaluator& evaluator_;
  LeafBatch leaves_;
  Predictions predictions_;
};

}  // namespace alea
