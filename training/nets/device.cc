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

}  // namespace alea
