#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <grpcpp/server_context.h>
#include <grpcpp/support/status.h>

#include "alea/core/util/stopwatch.h"
#include "alea/service/rpc/metrics.h"
#include "alea/service/server/caller.h"
#include "alea/service/server/gate.h"
#include "alea/service/server/server_options.h"

namespace alea {

struct Method {
  std::string_view name;
  // The token that may only query is not enough.
  bool submits = false;
  // A stream with no end of its own. These have their own limit, so that they cannot crowd out
  // the other calls.
  bool endless = false;
};

// What every call passes: its token is checked, it is counted against the limits, and its
// exception becomes a status, which is logged and counted. Thread-safe.
class Admission {
 public:
  // `options` must outlive it.
  explicit Admission(const ServerOptions& options);

  // Call before the first call. `metrics` must outlive the last.
  void ReportTo(Metrics& metrics) { metrics_ = &metrics; }

  grpc::Status Answer(grpc::ServerContext& context, const Method& method,
                      const std::function<void(const Caller&)>& work);

  // Lets this process submit, even if the operator gave only the token that may query.
  const std::string& submit_token() const { return submit_token_; }
  int calls() const { return calls_.inside(); }
  int streams() const { return streams_.inside(); }

 private:
  grpc::Status Authorise(const grpc::ServerContext& context, const Method& method) const;
  grpc::Status Run(grpc::ServerContext& context, const Method& method,
                   const std::function<void(const Caller&)>& work);
  void Record(const grpc::ServerContext& context, const Method& method, const grpc::Status& status,
              double seconds);

  const ServerOptions& options_;
  const std::string submit_token_;
  Gate calls_;
  Gate streams_;
  Metrics* metrics_ = nullptr;
  const Stopwatch uptime_;
  std::atomic<int64_t> second_of_last_warning_ = -1;
};

}  // namespace alea
