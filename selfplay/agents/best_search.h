#pragma once

// Which search the agent `best` uses.

#include <string_view>

#include "alea/core/eval/model.h"
#include "alea/core/game/variant.h"

namespace alea {

inline constexpr std::string_view kBest = "best";
inline constexpr std::string_view kMinimax = "minimax";
inline constexpr std::string_view kMcts = "mcts";

// For a sparse net: the search that has been measured to play it best. Where none has, MCTS in a
// game with dice and minimax in one without, as those measurements have mostly come out.
std::string_view BestSearchFor(const ModelInfo& model, const Variant& variant);

}  // namespace alea
