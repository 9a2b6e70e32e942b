#include "alea/training/torch/module.h"

#include <torch/version.h>

namespace alea {

const TorchModule* AleaTorchModuleV6() {
  static constexpr TorchModule kModule = {NewResnetTrainer, NewResnetEvaluator, TryGpu,
                                          TORCH_VERSION};
  return &kModule;
}

}  // namespace alea
