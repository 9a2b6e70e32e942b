#include "alea/training/nets/device.h"

#include <algorithm>
#include <array>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

Device ParseDevice(std::string_view name) {
  constexpr std::array<std::string_view, 3> kNames = {"cpu", "cuda", "auto"};
  const auto* found = std::ranges::find(kNames, Lower(name));
  if (found == kNames.end()) throw InputError("{}", UnknownName("device", name, kNames));
  return static_cast<Device>(found - kNames.begin());
}

Placement Place(Device device, const Gpu& gpu) {
  const bool usable = gpu.found && gpu.failure.empty();
  if (device == Device::kCuda && !usable) {
    throw InputError(
        "CUDA is not available: {}, or choose the device cpu",
        gpu.found ? fmt::format("the GPU cannot run a net ({}). Build with a libtorch that "
                                "supports this card",
                                gpu.failure)
        : gpu.built_with_cuda ? "libtorch finds no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES"
                              : "this build's libtorch has none. Build with ./dev --cuda build");
  }
  const bool cuda = usable && device != Device::kCpu;
  return {.cuda = cuda, .mixed_precision = cuda && gpu.has_bfloat16};
}

}  // namespace alea
