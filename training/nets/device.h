#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace alea {

// Where a resnet runs. `kAuto` is CUDA if libtorch can use a GPU, and else the CPU.
enum class Device : uint8_t { kCpu, kCuda, kAuto };

// Reads "cpu", "cuda" or "auto". Throws `InputError`.
Device ParseDevice(std::string_view name);

// What libtorch made of the first GPU.
struct Gpu {
  bool built_with_cuda = false;
  bool built_with_graphs = false;
  bool found = false;
  // Why a convolution failed there, as on a card that this libtorch has no code for.
  std::string failure;
  // Cards before Ampere, such as the T4 and the V100, have no convolutions in bfloat16.
  bool has_bfloat16 = false;
};

struct Placement {
  bool cuda = false;
  // Convolutions in bfloat16.
  bool mixed_precision = false;
};

// Where `device` puts a resnet, given `gpu`. Throws `InputError` for `kCuda` if it cannot be used.
Placement Place(Device device, const Gpu& gpu);

}  // namespace alea
