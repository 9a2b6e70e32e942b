#pragma once

// The nets that ship inside the program, from core/games/nets.

#include <span>
#include <string_view>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/game/variant.h"

namespace alea {

// What an agent's `eval` calls them.
inline constexpr std::string_view kBuiltinEvaluator = "builtin";

const std::vector<Model>& ShippedModels();

// The one that learned the variant's family and combat rule, or null.
const Model* ShippedModelFor(const Variant& variant);

// The bytes of their files.
std::span<const std::string_view> ShippedModelFiles();

}  // namespace alea
