#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/service/rpc/address.h"
#include "alea/service/rpc/log.h"
#include "alea/tools/cli/command.h"

namespace alea::cli {

// The address of `flag`. Beyond loopback it needs `allowed`, which a token or --insecure gives.
inline Address ListeningAddress(std::string_view flag, const std::string& text, bool allowed) {
  Address address = Address::Parse(text);
  if (!address.IsLoopback() && !allowed) {
    throw InputError(
        "{} {} would be open to anyone who reaches this machine. Set a token, with --token-file "
        "or ALEA_TOKEN, or add --insecure if you trust the network",
        flag, text);
  }
  return address;
}

// --metrics, --log-format and --log-level, for the commands that run unattended.
struct MonitorFlags {
  std::optional<std::string> metrics;
  std::optional<std::string> log_format;
  std::optional<std::string> log_level;

  void Declare(Flags& flags) {
    flags.Add("--metrics HOST:PORT", metrics, "Serves Prometheus metrics there, at /metrics");
    flags.Add("--log-format FORMAT", log_format, "text (the default) or json; or ALEA_LOG_FORMAT");
    flags.Add("--log-level LEVEL", log_level,
              "debug, info (the default), warn, error or off; or ALEA_LOG_LEVEL");
  }

  Logger ReadLog() const {
    return {log_format.value_or(Variable("ALEA_LOG_FORMAT").value_or("text")),
            log_level.value_or(Variable("ALEA_LOG_LEVEL").value_or("info"))};
  }

  std::optional<Address> ReadMetrics(bool beyond_loopback) const {
    if (!metrics) return std::nullopt;
    return ListeningAddress("--metrics", *metrics, beyond_loopback);
  }
};

}  // namespace alea::cli
