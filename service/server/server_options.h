#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "alea/service/rpc/address.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/log.h"
#include "alea/service/rpc/security.h"

namespace alea {

struct ServerOptions {
  // Port 0 picks a free one.
  Address listen = {"127.0.0.1", 0};
  ServerSecurity security;
  Limits limits;
  // Where to serve Prometheus metrics.
  std::optional<Address> metrics;
  // If set, it gets HOST:PORT once the server listens.
  std::filesystem::path server_file;
  // The host to write there. Empty for that of `listen` or, for a wildcard, this machine's name.
  std::string advertised_host;
  Logger log;
};

}  // namespace alea
