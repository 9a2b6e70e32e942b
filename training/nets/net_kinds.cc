#include "alea/training/nets/net_kinds.h"

#include <algorithm>
#include <array>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/training/nets/sparse_trainer.h"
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

NetKind::Size SizeOfSparse(const Model& model) {
  const SparseNet checked(model);
  return {static_cast<int>(model.weights.at(sparse::kInputBias).shape[0])};
}

std::shared_ptr<const Net> LoadSparse(const Model& model, Device device) {
  if (device == Device::kCuda) UsesCuda(device);
  return std::make_shared<SparseNet>(model);
}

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

constexpr std::array kNetKinds = {NetKind{.name = sparse::kArchitecture,
                                          .is_batched = false,
                                          .least = {TrainerOptions::kWidthStep},
                                          .usual = {128},
                                          .most = {sparse::kMaxWidth},
                                          .size_of = SizeOfSparse,
                                          .load = LoadSparse,
                                          .new_trainer = NewSparseTrainer},
                                  NetKind{.name = resnet::kArchitecture,
                                          .is_batched = true,
                                          .least = {1, 0},
                                          .usual = {64, 6},
                                          .most = {resnet::kMaxWidth, resnet::kMaxBlocks},
                                          .size_of = SizeOfResnet,
                                          .load = LoadResnet,
                                          .new_trainer = NewResnetTrainer}};

}  // namespace

std::span<const NetKind> NetKinds() { return kNetKinds; }

const NetKind& FindNetKind(std::string_view name) {
  const auto* kind = std::ranges::find(kNetKinds, name, &NetKind::name);
  if (kind == kNetKinds.end()) throw InputError("there is no architecture {}", Quoted(name));
  return *kind;
}

}  // namespace alea
