#include "alea/core/util/error.h"
#include "alea/core/util/portable_math.h"
#include "alea/training/nets/net_kinds.h"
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

NetKind::Size SizeOfResnet(const Model& model) {
  const resnet::Shape shape = resnet::Shape::Of(model);
  return {static_cast<int>(shape.width), static_cast<int>(shape.blocks)};
}

std::shared_ptr<const Net> LoadResnet(const Model& model, Device device) {
  return std::make_shared<Resnet>(model, resnet::Shape::Of(model), PlaceHere(device));
}

std::unique_ptr<Trainer> NewResnetTrainer(const TrainerOptions& options) {
  const Placement placement = PlaceHere(options.device);
  const Encoding& encoding = options.encoding;
  const Model model{
      .weights = options.start != nullptr
                     ? *options.start
                     : resnet::NewWeights(encoding, options.blocks, options.width, options.seed)};
  const resnet::Shape shape = resnet::Shape::Of(model);
  if (!shape.Fits(encoding)) {
    throw InputError("the model to start from has other sizes than the game's inputs need");
  }
  return LoadTorchModule().new_resnet_trainer(options, {model.weights, shape, placement});
}

}  // namespace

NetKind ResnetKind() {
  return {.name = resnet::kArchitecture,
          .is_batched = true,
          .least = {1, 0},
          .usual = {64, 6},
          .most = {resnet::kMaxWidth, resnet::kMaxBlocks},
          .size_of = SizeOfResnet,
          .load = LoadResnet,
          .new_trainer = NewResnetTrainer};
}

}  // namespace alea
