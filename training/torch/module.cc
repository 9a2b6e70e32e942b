#include "alea/training/torch/module.h"

namespace alea {

const TorchModule* AleaTorchModuleV3() {
  static constexpr TorchModule kModule = {NewSparseTrainer, NewResnetTrainer, NewResnetEvaluator,
                                          HasCuda, ALEA_CUDA != 0};
  return &kModule;
}

}  // namespace alea
