#include "alea/training/nets/load_net.h"

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/error.h"
#include "alea/training/nets/torch_module.h"

namespace alea {
namespace {

class Resnet final : public Net {
 public:
  Resnet(const Model& model, const resnet::Shape& shape, Placement placement)
      : Net(model.info, {shape.features, shape.slots, shape.classes}),
        net_(LoadTorchModule().new_resnet_evaluator({model.weights, shape, placement})) {}

  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    net_->Evaluate(leaves, predictions);
    if (!AllFinite(predictions.mover_values) || !AllFinite(predictions.logits)) {
      throw Diverged("the answers of model {} are not finite", info().id);
    }
  }

 private:
  std::shared_ptr<const BatchEvaluator> net_;
};

}  // namespace

std::shared_ptr<const Net> LoadNet(const Model& model, Device device) {
  if (model.info.architecture == resnet::kArchitecture) {
    return std::make_shared<Resnet>(model, resnet::Shape::Of(model), PlaceHere(device));
  }
  if (device == Device::kCuda) UsesCuda(device);
  return std::make_shared<SparseNet>(model);
}

}  // namespace alea
