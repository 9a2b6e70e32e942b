#include "alea/training/torch/module.h"

#include <torch/version.h>

namespace alea {

const TorchModule* AleaTorchModuleV5() {
  static constexpr TorchModule kModule = {NewSparseTrainer, NewResnetTrainer, NewResnetEvaluator,
                                          TryGpu, TORCH_VERSION};
  return &kModule;
}

}  // namespace alea
