#pragma once

#include <string_view>

namespace alea {

// Throws `InputError` for a TOML document that is over a limit. It comes before the parser, which
// takes stack for each level of nesting, and hundreds of bytes for each value and table. The scan
// is exact as far as the document is valid, and the parser goes no further.
void CheckTomlLimits(std::string_view toml, std::string_view source);

}  // namespace alea
