#pragma once

// The keys of `minimax` and `mcts` agents.

#include "alea/core/rules/settings.h"
#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

inline constexpr int kDefaultSimulations = 200;
inline constexpr std::string_view kRemotePrefix = "grpc://";

AgentSpec ReadMinimax(Settings& keys, const Variant& variant, const AgentContext& context);
AgentSpec ReadMcts(Settings& keys, const Variant& variant, const AgentContext& context);

}  // namespace alea
