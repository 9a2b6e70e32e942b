#pragma once

#include <cstdlib>
#include <mutex>

#include <absl/log/globals.h>

namespace alea {

// Call before the first use of gRPC. Our errors say what went wrong, so gRPC's own log is silenced
// unless GRPC_VERBOSITY asks for it.
inline void SetUpGrpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (std::getenv("GRPC_VERBOSITY") == nullptr)
      absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  });
}

}  // namespace alea
