#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "alea/core/game/variant.h"

namespace alea {

// The spec of a fixed opponent for any game: plain minimax on material, or else on the game's first
// evaluator.
inline std::string TextbookAgent(const Variant& variant, int depth) {
  const std::vector<std::string_view> names = variant.Heuristics();
  return fmt::format("minimax:depth={},plain=true,eval={}", depth,
                     std::ranges::count(names, "material") > 0 ? "material" : names.front());
}

}  // namespace alea
