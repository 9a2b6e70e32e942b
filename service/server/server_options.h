#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/service/rpc/address.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/log.h"
#include "alea/service/rpc/security.h"

namespace alea {

struct WebFile {
  // Such as "/index.html".
  std::string_view path;
  std::string_view type;
  std::string_view text;
};

struct ServerOptions {
  // Port 0 picks a free one.
  Address listen = {"127.0.0.1", 0};
  std::optional<Address> http;
  // The other origins whose pages may call `http`, as `ParseOrigin` gives them.
  std::vector<std::string> origins;
  // What `http` serves besides the calls. They must outlive the server.
  std::span<const WebFile> files;
  // Games to offer beside the built-in ones and those of the models. The first is the default.
  std::vector<std::shared_ptr<const Variant>> games;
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
