#pragma once

// The nets that ship inside the program, from core/games/nets.

#include <span>
#include <string_view>
#include <vector>

#include "alea/core/eval/model.h"

namespace alea {

// What an agent's `eval` calls them.
inline constexpr std::string_view kBuiltinEvaluator = "builtin";

const std::vector<Model>& ShippedModels();

// In the same order.
const std::vector<ModelInfo>& ShippedModelInfos();

// The bytes of their files.
std::span<const std::string_view> ShippedModelFiles();

}  // namespace alea
