#pragma once

#include <string_view>

#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// Reads "remote:server=HOST:PORT,...", an agent whose searches run on a server. The token and TLS
// settings come from the environment. Throws as `Client` does.
AgentSpec ParseRemoteAgent(std::string_view text, const Variant& variant);

}  // namespace alea
