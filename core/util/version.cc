#include "alea/core/util/version.h"

namespace alea {

std::string_view Version() { return ALEA_VERSION; }

}  // namespace alea
