#pragma once

#include <functional>
#include <utility>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/core/eval/model.h"

namespace alea {

// A model of any architecture, ready to answer. Immutable.
class Net : public BatchEvaluator {
 public:
  const ModelInfo& info() const { return info_; }

  // As `ModelInfo::CheckFits`, and also compares the sizes.
  void CheckFits(const Variant& variant, bool transfer) const;
  // False if an index is beyond those that it knows, and those that it may ignore because
  // `encoding` has them. Leaves from outside the process must be checked.
  bool Accepts(const LeafBatch& leaves, const Encoding& encoding = {}) const;

 protected:
  Net(ModelInfo info, IndexCounts sizes) : info_(std::move(info)), sizes_(sizes) {}

 private:
  ModelInfo info_;
  IndexCounts sizes_;
};

// Stands for a net that runs elsewhere, such as on a server, and that reads `encoding`.
class DelegatingNet final : public Net {
 public:
  using Function = std::function<void(const LeafBatch&, Predictions&)>;

  DelegatingNet(ModelInfo info, const Encoding& encoding, Function evaluate)
      : Net(std::move(info), encoding.Counts()), evaluate_(std::move(evaluate)) {}

  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    evaluate_(leaves, predictions);
  }

 private:
  Function evaluate_;
};

}  // namespace alea
