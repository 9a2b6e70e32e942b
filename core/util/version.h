#pragma once

#include <string_view>

namespace alea {

// The release, as "0.1.0".
std::string_view Version();

}  // namespace alea
