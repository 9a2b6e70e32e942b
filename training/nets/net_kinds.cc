#include "alea/training/nets/net_kinds.h"

#include <algorithm>
#include <array>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

std::span<const NetKind> NetKinds() {
  static const std::array kinds = {SparseKind(), ResnetKind()};
  return kinds;
}

const NetKind& FindNetKind(std::string_view name) {
  const auto kind = std::ranges::find(NetKinds(), name, &NetKind::name);
  if (kind == NetKinds().end()) throw InputError("there is no architecture {}", Quoted(name));
  return *kind;
}

}  // namespace alea
