#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/core/eval/model.h"

namespace alea {

// A model of any architecture, ready to answer. Immutable.
class Net : public BatchEvaluator {
 public:
  // How many of each index of an `Encoding` its tensors have room for.
  struct Sizes {
    int64_t features = 0;
    int64_t slots = 0;
    int64_t classes = 0;
  };

  const ModelInfo& info() const { return info_; }
  const Sizes& sizes() const { return sizes_; }

  // As `ModelInfo::CheckFits`, and also compares the sizes.
  void CheckFits(const Variant& variant, bool transfer) const;
  // False if an index is out of range. Leaves from outside the process must be checked.
  bool Accepts(const LeafBatch& leaves) const;

 protected:
  Net(ModelInfo info, Sizes sizes) : info_(std::move(info)), sizes_(sizes) {}

 private:
  ModelInfo info_;
  Sizes sizes_;
};

// Stands for a net that runs elsewhere, such as on a server, and that reads `encoding`.
class DelegatingNet final : public Net {
 public:
  using Function = std::function<void(const LeafBatch&, Predictions&)>;

  DelegatingNet(ModelInfo info, const Encoding& encoding, Function evaluate)
      : Net(std::move(info), {encoding.features, encoding.slots, encoding.classes}),
        evaluate_(std::move(evaluate)) {}

  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    evaluate_(leaves, predictions);
  }

 private:
  Function evaluate_;
};

}  // namespace alea
