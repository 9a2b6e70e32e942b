#pragma once

#include <memory>

#include "alea/core/eval/net.h"
#include "alea/training/nets/device.h"

namespace alea {

// A sparse model runs on the CPU, without libtorch; a resnet loads the module. Throws `InputError`
// for a malformed model, and for `kCuda` where there is none.
std::shared_ptr<const Net> LoadNet(const Model& model, Device device);

}  // namespace alea
