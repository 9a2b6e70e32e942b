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
  Placement placement;
};

struct TorchModule {
  std::unique_ptr<Trainer> (*new_resnet_trainer)(const TrainerOptions&, const ResnetSetup&);
  // The leaves that it is given must be in range.
  std::shared_ptr<const BatchEvaluator> (*new_resnet_evaluator)(const ResnetSetup&);
  Gpu (*try_gpu)();
  // Of the headers that the module was built against.
  const char* torch_version;
};

// Loads the module the first time: from ALEA_TORCH_MODULE, or from the program's run path.
// Throws `Error` if it cannot.
const TorchModule& LoadTorchModule();
// The file that it came from. Throws as above.
std::filesystem::path TorchModulePath();

// Tries the GPU the first time. Throws as above.
const Gpu& LocalGpu();
// What `device` means here. Throws `InputError` for `kCuda` where no GPU can be used.
Placement PlaceHere(Device device);
inline bool UsesCuda(Device device) { return PlaceHere(device).cuda; }

// The module's one entry point. Its name changes whenever this interface does.
extern "C" [[gnu::visibility("default")]] const TorchModule* AleaTorchModuleV6();

}  // namespace alea
