#pragma once

#include <string_view>

namespace alea::fairy {

// The text of a file in core/games/fairy/variants, which is built into the program.
std::string_view VariantFile(std::string_view name);

}  // namespace alea::fairy
