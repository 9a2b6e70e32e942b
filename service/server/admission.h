#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include <grpcpp/support/status.h>

#include "alea/core/util/stopwatch.h"
#include "alea/service/rpc/metrics.h"
#include "alea/service/server/call.h"
#include "alea/service/server/gate.h"
#include "alea/service/server/server_options.h"

namespace alea {

// Such as "INVALID_ARGUMENT".
std::string_view StatusName(grpc::StatusCode code);

// What every call passes, on any transport: its token is checked, it is counted against the limits,
// and its exception becomes a status, which is logged and counted. Thread-safe.
class Admission {
 public:
  // A call that has been admitted or refused, and is still to be answered.
  struct Ticket {
    const Method& method;
    // Not OK if the call is refused.
    grpc::Status status;
    Gate::Pass pass;
    Stopwatch stopwatch;
  };

  // `options` must outlive it.
  explicit Admission(const ServerOptions& options);

  // Call before the first call. `metrics` must outlive the last.
  void ReportTo(Metrics& metrics) { metrics_ = &metrics; }

  // Never waits. `authorization` is the value of that header, or empty.
  Ticket Admit(const Method& method, std::string_view authorization);
  // Runs the handler, unless the call was refused.
  grpc::Status Answer(Ticket ticket, Call& call);
  // Logs and counts a call. A transport does this for one that it has refused by itself.
  void Record(const Method& method, const grpc::Status& status, double seconds,
              const std::function<std::string()>& peer);

  // Lets this process submit, even if the operator gave only the token that may query.
  const std::string& submit_token() const { return submit_token_; }
  int calls() const { return calls_.inside(); }
  int streams() const { return streams_.inside(); }

 private:
  grpc::Status Authorise(const Method& method, std::string_view authorization) const;

  const ServerOptions& options_;
  const std::string submit_token_;
  Gate calls_;
  Gate streams_;
  Metrics* metrics_ = nullptr;
  const Stopwatch uptime_;
  std::atomic<int64_t> second_of_last_warning_ = -1;
};

}  // namespace alea
