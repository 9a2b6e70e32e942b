#include "alea/service/server/admission.h"

#include <array>
#include <random>

#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"
#include "alea/service/rpc/call_errors.h"

namespace alea {
namespace {

using grpc::Status;
using grpc::StatusCode;

constexpr std::array<std::string_view, 17> kStatusNames = {
    "OK",        "CANCELLED",      "UNKNOWN",           "INVALID_ARGUMENT",   "DEADLINE_EXCEEDED",
    "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION",
    "ABORTED",   "OUT_OF_RANGE",   "UNIMPLEMENTED",     "INTERNAL",           "UNAVAILABLE",
    "DATA_LOSS", "UNAUTHENTICATED"};

std::string SubmitToken(const ServerSecurity& security) {
  if (!security.token.empty() || !security.HasToken()) return security.token;
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

// Takes as long wherever the first difference is.
bool Matches(std::string_view offered, std::string_view token) {
  if (token.empty()) return false;
  size_t difference = offered.size() ^ token.size();
  for (size_t i = 0; i < offered.size(); ++i) {
    difference |= static_cast<unsigned char>(offered[i] ^ token[i % token.size()]);
  }
  return difference == 0;
}

// The message travels in a header, and clients drop a call whose headers are too long.
Status Failure(StatusCode code, const std::exception& error) {
  return {code, AsUtf8(Prefix(error.what(), 1500))};
}

// The one place where exceptions become status codes.
Status RunHandler(const Method& method, Call& call) {
  const Caller& caller = call.caller();
  try {
    method.handler(call);
    return Status::OK;
  } catch (const NotFound& error) {
    return Failure(StatusCode::NOT_FOUND, error);
  } catch (const NoLearner& error) {
    return Failure(StatusCode::FAILED_PRECONDITION, error);
  } catch (const OtherRun& error) {
    return Failure(StatusCode::ABORTED, error);
  } catch (const InputError& error) {
    return Failure(StatusCode::INVALID_ARGUMENT, error);
  } catch (const Busy& error) {
    return Failure(StatusCode::RESOURCE_EXHAUSTED, error);
  } catch (const Unreachable& error) {
    if (caller.seconds_left() <= 0) return Failure(StatusCode::DEADLINE_EXCEEDED, error);
    return Failure(caller.is_gone() ? StatusCode::CANCELLED : StatusCode::UNAVAILABLE, error);
  } catch (const std::exception& error) {
    return Failure(StatusCode::INTERNAL, error);
  }
}

}  // namespace

std::string_view StatusName(StatusCode code) { return kStatusNames.at(code); }

Admission::Admission(const ServerOptions& options)
    : options_(options),
      submit_token_(SubmitToken(options.security)),
      calls_("calls", options.limits.calls, 0),
      streams_("streams", options.limits.calls, 0) {}

Admission::Ticket Admission::Admit(const Method& method, std::string_view authorization) {
  Ticket ticket{method, Authorise(method, authorization)};
  try {
    if (ticket.status.ok()) ticket.pass = (method.endless ? streams_ : calls_).Enter({});
  } catch (const Busy& error) {
    ticket.status = Failure(StatusCode::RESOURCE_EXHAUSTED, error);
  }
  return ticket;
}

Status Admission::Answer(Ticket ticket, Call& call) {
  if (ticket.status.ok()) ticket.status = RunHandler(ticket.method, call);
  ticket.pass.reset();
  Record(ticket.method, ticket.status, ticket.stopwatch.Seconds(), [&] { return call.Peer(); });
  return ticket.status;
}

Status Admission::Authorise(const Method& method, std::string_view authorization) const {
  if (submit_token_.empty()) return Status::OK;
  constexpr std::string_view kScheme = "bearer ";
  if (Lower(authorization.substr(0, kScheme.size())) != kScheme) {
    return {StatusCode::UNAUTHENTICATED, "the call needs the header `authorization: Bearer TOKEN`"};
  }
  const std::string_view offered = Trim(authorization.substr(kScheme.size()));
  if (Matches(offered, submit_token_)) return Status::OK;
  if (!Matches(offered, options_.security.query_token)) {
    return {StatusCode::UNAUTHENTICATED, "the token is wrong"};
  }
  return method.submits ? Status(StatusCode::PERMISSION_DENIED, "this token may only query")
                        : Status::OK;
}

void Admission::Record(const Method& method, const Status& status, double seconds,
                       const std::function<std::string()>& peer) {
  const StatusCode code = status.error_code();
  if (metrics_ != nullptr) metrics_->CountCall(method.name, StatusName(code), seconds);
  Logger::Level level = Logger::Level::kDebug;
  if (code == StatusCode::INTERNAL || code == StatusCode::UNAUTHENTICATED ||
      code == StatusCode::PERMISSION_DENIED ||
      (method.submits && code == StatusCode::INVALID_ARGUMENT)) {
    // One a second, so that no client can fill the disk.
    const auto second = static_cast<int64_t>(uptime_.Seconds());
    if (second_of_last_warning_.exchange(second) != second) {
      level = code == StatusCode::INTERNAL ? Logger::Level::kError : Logger::Level::kWarn;
    }
  }
  if (!options_.log.Wants(level)) return;
  options_.log.Write(level, status.ok() ? "call" : "call failed",
                     {{"method", method.name},
                      {"status", StatusName(code)},
                      {"seconds", seconds},
                      {"peer", peer()},
                      {"error", status.error_message()}});
}

}  // namespace alea
