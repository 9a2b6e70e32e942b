#include "alea/training/nets/torch_module.h"

#include <filesystem>
#include <iostream>
#include <mutex>

#include <dlfcn.h>

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"

namespace alea {
namespace {

// The module is never unloaded, since libtorch does not support that.
const TorchModule* Load() {
  const std::string name = Variable("ALEA_TORCH_MODULE").value_or("libalea_torch.so");
  void* module = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? ::dlsym(module, "AleaTorchModuleV6") : nullptr;
  if (entry == nullptr) {
    throw Error(
        "resnets need the libtorch module, which did not load ({}). Install Alea "
        "with it, or set ALEA_TORCH_MODULE to its path",
        ::dlerror());
  }
  return reinterpret_cast<decltype(&AleaTorchModuleV6)>(entry)();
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

const Gpu& LocalGpu() {
  static const Gpu gpu = LoadTorchModule().try_gpu();
  return gpu;
}

Placement PlaceHere(Device device) {
  if (device == Device::kCpu) return {};
  const Placement placement = Place(device, LocalGpu());
  if (LocalGpu().found && !placement.cuda) {
    static std::once_flag once;
    std::call_once(once, [] {
      std::cerr << "warning: using the CPU, as the GPU failed: " << LocalGpu().failure << '\n';
    });
  }
  return placement;
}

}  // namespace alea
