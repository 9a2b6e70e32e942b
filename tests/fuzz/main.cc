// The entry points of libFuzzer. ALEA_FUZZ_TARGET names the target.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "alea/core/util/error.h"
#include "alea/tests/fuzz/targets.h"

namespace {

const alea::test::FuzzTarget& ChosenTarget() {
  const char* name = std::getenv("ALEA_FUZZ_TARGET");
  const auto targets = alea::test::FuzzTargets();
  const auto found =
      std::ranges::find(targets, name != nullptr ? name : "", &alea::test::FuzzTarget::name);
  if (found == targets.end()) throw alea::InputError("ALEA_FUZZ_TARGET names no target");
  return *found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const alea::test::FuzzTarget& target = ChosenTarget();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
