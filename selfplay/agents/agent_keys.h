#pragma once

// The two halves of "KIND[:key=value,...]".

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "alea/core/rules/settings.h"

namespace alea {

// Its reader is in the service, above `ParseAgent`.
inline constexpr std::string_view kRemoteKind = "remote";

// In lower case.
std::string KindOf(std::string_view text);
// The keys in lower case with their values, in the order written. Throws `InputError`.
std::vector<std::pair<std::string, std::string>> SplitKeys(std::string_view text);
// Also refuses a key that is given twice.
Settings ReadKeys(std::string_view text);

}  // namespace alea
