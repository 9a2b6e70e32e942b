#pragma once

// The nets that ship inside the program, from core/games/nets.

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "alea/core/eval/sparse_net.h"

namespace alea {

// What an agent's `eval` calls them.
inline constexpr std::string_view kBuiltinEvaluator = "builtin";

const std::vector<ModelInfo>& ShippedModelInfos();

// These take a place in that list. A net is made when it is first asked for, and then kept.
Model ShippedModel(size_t index);
std::shared_ptr<const SparseNet> ShippedNet(size_t index);

// The bytes of their files.
std::span<const std::string_view> ShippedModelFiles();

}  // namespace alea
