#include "alea/training/nets/torch_module.h"

#include <filesystem>

#include <dlfcn.h>

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"

namespace alea {
namespace {

// The module is never unloaded, since libtorch does not support that.
const TorchModule* Load() {
  const std::string name = Variable("ALEA_TORCH_MODULE").value_or("libalea_torch.so");
  void* module = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? ::dlsym(module, "AleaTorchModuleV4") : nullptr;
  if (entry == nullptr) {
    throw Error(
        "training and resnets need the libtorch module, which did not load ({}). Install Alea "
        "with it, or set ALEA_TORCH_MODULE to its path",
        ::dlerror());
  }
  return reinterpret_cast<decltype(&AleaTorchModuleV4)>(entry)();
}

}  // namespace

const TorchModule& LoadTorchModule() {
  static const TorchModule* const module = Load();
  return *module;
}

std::filesystem::path TorchModulePath() {
  Dl_info info{};
  ::dladdr(&LoadTorchModule(), &info);
  return std::filesystem::weakly_canonical(info.dli_fname);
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
