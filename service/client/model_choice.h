#pragma once

// Which of a server's models plays a game. Each function gives an index into `models`.

#include <cstddef>
#include <optional>
#include <span>

#include "alea/core/eval/model.h"
#include "alea/service/client/request_agent.h"

namespace alea {

// One that learned the very rules, else the same setup, else any that fits. The first of equals
// wins.
std::optional<size_t> BestFit(std::span<const ModelInfo> models, const Variant& variant);

// As above, for a request that names no model. Nothing where the same agent, run locally, would
// pass over a shipped net, so the two agree.
std::optional<size_t> DefaultModel(std::span<const ModelInfo> models, const Variant& variant,
                                   const RequestAgent& agent);

}  // namespace alea
