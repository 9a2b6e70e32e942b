#pragma once

// What the module's files offer to its entry point.

#include <memory>

#include "alea/training/nets/torch_module.h"

namespace alea {

std::unique_ptr<Trainer> NewResnetTrainer(const TrainerOptions& options, const ResnetSetup& setup);
std::shared_ptr<const BatchEvaluator> NewResnetEvaluator(const ResnetSetup& setup);
Gpu TryGpu();

}  // namespace alea
