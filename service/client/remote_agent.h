#pragma once

namespace alea {

// Adds the kind "remote:server=HOST:PORT,...", an agent whose searches run on a server. The token
// and TLS settings come from the environment. Making one throws as `Client` does.
void RegisterRemoteAgent();

}  // namespace alea
