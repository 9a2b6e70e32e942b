#pragma once

#include <cstdint>
#include <string_view>

namespace alea {

// Where a resnet runs. `kAuto` is CUDA if libtorch finds a GPU, and else the CPU.
enum class Device : uint8_t { kCpu, kCuda, kAuto };

// Reads "cpu", "cuda" or "auto". Throws `InputError`.
Device ParseDevice(std::string_view name);

}  // namespace alea
