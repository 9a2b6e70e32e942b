#include "alea/training/torch/module.h"

#include <torch/version.h>

namespace alea {

const TorchModule* AleaTorchModuleV4() {
  static constexpr TorchModule kModule = {NewSparseTrainer, NewResnetTrainer, NewResnetEvaluator,
                                          HasCuda,          ALEA_CUDA != 0,   TORCH_VERSION};
  return &kModule;
}

}  // namespace alea
