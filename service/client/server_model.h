#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/service/client/client.h"

namespace alea {

// A server that an agent names. The token and TLS settings come from the environment.
struct AgentServer {
  // Waits while the server is busy, and otherwise throws as `Client` does.
  explicit AgentServer(std::string_view address);

  std::shared_ptr<const Client> client;
  // The default comes first.
  std::vector<ModelInfo> models;
};

// For `AgentContext::connect`: the server's default model for `variant`, or else its first.
std::shared_ptr<const RemoteModel> ConnectToModel(std::string_view address, const Variant& variant);

}  // namespace alea
