#include "alea/training/trainer.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include <dlfcn.h>

#include "alea/core/util/error.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

fs::path ModulePath() {
  if (const char* path = std::getenv("ALEA_TORCH_MODULE")) return path;
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/libalea_torch.so";
}

// The module is never unloaded, since libtorch does not support that.
decltype(&AleaNewTrainerV2) LoadEntryPoint() {
  void* module = ::dlopen(ModulePath().c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? ::dlsym(module, "AleaNewTrainerV2") : nullptr;
  if (entry == nullptr) {
    throw Error(
        "training needs the libtorch module, which did not load ({}). Build it with "
        "./dev build, or set ALEA_TORCH_MODULE to its path",
        ::dlerror());
  }
  return reinterpret_cast<decltype(&AleaNewTrainerV2)>(entry);
}

}  // namespace

void Losses::Follow(const Losses& latest, int64_t count) {
  if (!std::isfinite(latest.value + latest.policy)) {
    throw Diverged("the loss is no longer finite; try a lower train.learning_rate");
  }
  const double share = 1 / static_cast<double>(std::min<int64_t>(count, 100));
  value += share * (latest.value - value);
  policy += share * (latest.policy - policy);
}

std::unique_ptr<Trainer> MakeTrainer(const TrainerOptions& options) {
  static const auto new_trainer = LoadEntryPoint();
  return std::unique_ptr<Trainer>(new_trainer(options));
}

}  // namespace alea
