#pragma once

// The narrow interface to the libtorch module.

#include <filesystem>
#include <memory>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/training/nets/device.h"
#include "alea/training/nets/resnet.h"
#include "alea/training/nets/trainer.h"

namespace alea {

// A resnet whose tensors have been checked, and how to run it.
struct ResnetSetup {
  const Tensors& weights;
  resnet::Shape shape;
  bool cuda = false;
  // Convolutions in bfloat16, as on a GPU.
  bool mixed_precision = false;
};

struct TorchModule {
  std::unique_ptr<Trainer> (*new_sparse_trainer)(const TrainerOptions&);
  std::unique_ptr<Trainer> (*new_resnet_trainer)(const TrainerOptions&, const ResnetSetup&);
  // The leaves that it is given must be in range.
  std::shared_ptr<const BatchEvaluator> (*new_resnet_evaluator)(const ResnetSetup&);
  bool (*has_cuda)();
  bool built_with_cuda;
  // Of the headers that the module was built against.
  const char* torch_version;
};

// Loads the module the first time: from ALEA_TORCH_MODULE, or from the program's run path.
// Throws `Error` if it cannot.
const TorchModule& LoadTorchModule();
// The file that it came from. Throws as above.
std::filesystem::path TorchModulePath();

// Whether `device` means a GPU here. Throws `InputError` for `kCuda` where there is none.
bool UsesCuda(Device device);

// The module's one entry point. Its name changes whenever this interface does.
extern "C" [[gnu::visibility("default")]] const TorchModule* AleaTorchModuleV4();

}  // namespace alea
