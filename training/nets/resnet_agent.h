#pragma once

#include <optional>
#include <string_view>

#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// As `ParseAgent`, which knows nothing of libtorch, for a spec whose `eval` is a resnet's file or
// run. Such a spec may also have `device`. Nothing for any other spec.
std::optional<AgentSpec> ParseResnetAgent(std::string_view text, const Variant& variant);

}  // namespace alea
