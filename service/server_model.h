#pragma once

#include <memory>
#include <string_view>

#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// For `AgentContext::connect`: the server's model that best fits `variant`, or else its default.
// The token and TLS settings come from the environment.
std::shared_ptr<const RemoteModel> ConnectToModel(std::string_view address, const Variant& variant);

}  // namespace alea
