#include "alea/training/torch_module.h"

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
const TorchModule* Load() {
  void* module = ::dlopen(ModulePath().c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? ::dlsym(module, "AleaTorchModuleV3") : nullptr;
  if (entry == nullptr) {
    throw Error(
        "training and resnets need the libtorch module, which did not load ({}). Build it with "
        "./dev build, or set ALEA_TORCH_MODULE to its path",
        ::dlerror());
  }
  return reinterpret_cast<decltype(&AleaTorchModuleV3)>(entry)();
}

}  // namespace

const TorchModule& LoadTorchModule() {
  static const TorchModule* const module = Load();
  return *module;
}

bool UsesCuda(Device device) {
  if (device == Device::kCpu) return false;
  const TorchModule& module = LoadTorchModule();
  if (module.has_cuda()) return true;
  if (device == Device::kAuto) return false;
  throw InputError("CUDA is not available: {}, or choose the device cpu",
                   module.built_with_cuda
                       ? "libtorch finds no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES"
                       : "this build's libtorch has none. Build with ./dev --cuda build");
}

}  // namespace alea
