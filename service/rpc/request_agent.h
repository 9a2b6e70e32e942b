#pragma once

// An agent as it travels in a request.

#include <string_view>

#include "alea/selfplay/agents/agent_config.h"
#include "alea/service/rpc/limits.h"

namespace alea {

// For a request that names none.
inline constexpr std::string_view kDefaultRequestAgent = "best:nodes=800";

// Whether `keys` has any that a request's agent may.
bool HasRequestKeys(Settings& keys);

// For a server. Throws `InputError` for an agent that could name a file, a command or a host, and
// for a budget above `limits`.
AgentConfig ReadRequestAgent(std::string_view text, const Variant& variant, const Limits& limits);

// For a worker, which takes any budget from its learner, but no more than a server would otherwise.
inline AgentConfig ReadWorkAgent(std::string_view text, const Variant& variant) {
  Limits limits;
  limits.search_seconds = 1e6;
  limits.search_nodes = int64_t{1} << 40;
  return ReadRequestAgent(text, variant, limits);
}

}  // namespace alea
