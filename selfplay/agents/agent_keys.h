#pragma once

// The two halves of "KIND[:key=value,...]".

#include <string>
#include <string_view>

#include "alea/core/rules/settings.h"

namespace alea {

// Its reader is in the service, above `ParseAgent`.
inline constexpr std::string_view kRemoteKind = "remote";

// In lower case.
std::string KindOf(std::string_view text);
// Throws `InputError`.
Settings ReadKeys(std::string_view text);

}  // namespace alea
