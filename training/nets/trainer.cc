#include "alea/training/nets/trainer.h"

#include <algorithm>
#include <cmath>

#include "alea/core/eval/sparse_net.h"
#include "alea/training/nets/torch_module.h"

namespace alea {

const char* ArchitectureOf(NetKind kind) {
  return kind == NetKind::kResnet ? resnet::kArchitecture : sparse::kArchitecture;
}

void Losses::Follow(const Losses& latest, int64_t count) {
  if (!std::isfinite(latest.value + latest.policy)) {
    throw Diverged("the loss is no longer finite; try a lower train.learning_rate");
  }
  const double share = 1 / static_cast<double>(std::min<int64_t>(count, 100));
  value += share * (latest.value - value);
  policy += share * (latest.policy - policy);
}

std::unique_ptr<Trainer> MakeTrainer(const TrainerOptions& options) {
  if (options.kind == NetKind::kSparse) return LoadTorchModule().new_sparse_trainer(options);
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

}  // namespace alea
