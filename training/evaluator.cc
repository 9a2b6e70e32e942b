#include "alea/training/evaluator.h"

namespace alea {
namespace {

class SparseEvaluator final : public ModelEvaluator {
 public:
  explicit SparseEvaluator(const Model& model) : net_(std::make_shared<SparseNet>(model)) {}

  const ModelInfo& info() const override { return net_->info(); }
  bool Accepts(const LeafBatch& leaves) const override { return net_->Accepts(leaves); }
  std::shared_ptr<const SparseNet> sparse() const override { return net_; }
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    net_->Evaluate(leaves, predictions);
  }

 private:
  std::shared_ptr<const SparseNet> net_;
};

}  // namespace

std::shared_ptr<const ModelEvaluator> MakeEvaluator(const Model& model, Device /*device*/) {
  return std::make_shared<SparseEvaluator>(model);
}

}  // namespace alea
