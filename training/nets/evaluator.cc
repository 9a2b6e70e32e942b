#include "alea/training/nets/evaluator.h"

#include <algorithm>

#include "alea/core/util/error.h"
#include "alea/training/nets/torch_module.h"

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

class ResnetEvaluator final : public ModelEvaluator {
 public:
  ResnetEvaluator(const Model& model, Placement placement)
      : info_(model.info),
        shape_(resnet::Shape::Of(model)),
        net_(LoadTorchModule().new_resnet_evaluator({model.weights, shape_, placement})) {}

  const ModelInfo& info() const override { return info_; }
  bool Accepts(const LeafBatch& leaves) const override {
    return std::ranges::all_of(leaves.features, [&](uint16_t i) { return i < shape_.features; }) &&
           std::ranges::all_of(leaves.keys, [&](PolicyKey key) {
             return key.slot < shape_.slots && key.action_class < shape_.classes;
           });
  }
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    net_->Evaluate(leaves, predictions);
    if (!AllFinite(predictions.mover_values) || !AllFinite(predictions.logits)) {
      throw Diverged("the answers of model {} are not finite", info_.id);
    }
  }

 private:
  ModelInfo info_;
  resnet::Shape shape_;
  std::shared_ptr<const BatchEvaluator> net_;
};

}  // namespace

std::shared_ptr<const ModelEvaluator> MakeEvaluator(const Model& model, Device device) {
  if (model.info.architecture == resnet::kArchitecture) {
    return std::make_shared<ResnetEvaluator>(model, PlaceHere(device));
  }
  if (device == Device::kCuda) UsesCuda(device);
  return std::make_shared<SparseEvaluator>(model);
}

}  // namespace alea
