#include "alea/service/client/client.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include <grpcpp/grpcpp.h>

#include "alea/core/util/portable_math.h"
#include "alea/service/rpc/backoff.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/grpc_setup.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/rpc/timeouts.h"
#include "alea/service/rpc/wire.h"
#include "alea/v1/analysis_service.grpc.pb.h"
#include "alea/v1/evaluation_service.grpc.pb.h"
#include "alea/v1/model_service.grpc.pb.h"
#include "alea/v1/self_play_service.grpc.pb.h"

namespace alea {
namespace {

using grpc::ClientContext;
using grpc::StatusCode;

constexpr int kNoLimit = 0;

std::shared_ptr<grpc::Channel> OpenChannel(const Address& address, const ClientSecurity& security) {
  SetUpGrpc();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // gRPC has no limit on what a compressed answer unpacks to.
  arguments.SetInt(GRPC_COMPRESSION_CHANNEL_ENABLED_ALGORITHMS_BITSET, 1 << GRPC_COMPRESS_NONE);
  arguments.SetInt(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  // Without this a new channel would inherit the old one's connection and back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Despite its name, how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, TimeoutMs(4));
  // A call to a node that has vanished ends within 15 s, whatever its deadline.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, TimeoutMs(5));
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, TimeoutMs(10));
  arguments.SetInt("grpc.http2.ping_timeout_ms", TimeoutMs(10));
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A cluster's web proxy is not the way to its own nodes.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (security.tls && (address.localhost || !security.server_name.empty())) {
    arguments.SetSslTargetNameOverride(security.server_name.empty() ? "localhost"
                                                                    : security.server_name);
  }
  return grpc::CreateCustomChannel("dns:///" + address.ToString(),
                                   security.tls
                                       ? grpc::SslCredentials({security.trusted_certificates})
                                       : grpc::InsecureChannelCredentials(),
                                   arguments);
}

bool IsOutage(const grpc::Status& status) {
  const StatusCode code = status.error_code();
  return code == StatusCode::UNAVAILABLE || code == StatusCode::DEADLINE_EXCEEDED ||
         code == StatusCode::CANCELLED;
}

// The one place where status codes become exceptions.
[[noreturn]] void Throw(const grpc::Status& status, const std::string& server) {
  const std::string why = status.error_message();
  if (IsOutage(status)) throw Unreachable("cannot reach the server at {}: {}", server, why);
  switch (status.error_code()) {
    case StatusCode::RESOURCE_EXHAUSTED:
      throw Busy("the server at {} is busy: {}", server, why);
    case StatusCode::ABORTED:
      throw OtherRun("the server at {} refused: {}", server, why);
    case StatusCode::UNAUTHENTICATED:
    case StatusCode::PERMISSION_DENIED:
      throw InputError("the server at {} refused: {}. Set ALEA_TOKEN or ALEA_TOKEN_FILE", server,
                       why);
    case StatusCode::INVALID_ARGUMENT:
    case StatusCode::FAILED_PRECONDITION:
    case StatusCode::NOT_FOUND:
      throw InputError("the server at {} refused: {}", server, why);
    default:
      throw Error("the server at {} failed: {}", server, why);
  }
}

// gRPC would answer RESOURCE_EXHAUSTED, which asks for another try.
void CheckSize(const google::protobuf::Message& request) {
  if (const size_t bytes = request.ByteSizeLong(); bytes > kMaxMessageBytes) {
    throw InputError("a message may be {} bytes, not {}", kMaxMessageBytes, bytes);
  }
}

}  // namespace

struct Client::Connection {
  Connection(const Address& address, const std::shared_ptr<grpc::Channel>& channel)
      : name(address.ToString()),
        models(v1::ModelService::NewStub(channel)),
        evaluation(v1::EvaluationService::NewStub(channel)),
        analysis(v1::AnalysisService::NewStub(channel)),
        self_play(v1::SelfPlayService::NewStub(channel)) {}

  std::string name;
  std::unique_ptr<v1::ModelService::Stub> models;
  std::unique_ptr<v1::EvaluationService::Stub> evaluation;
  std::unique_ptr<v1::AnalysisService::Stub> analysis;
  std::unique_ptr<v1::SelfPlayService::Stub> self_play;
};

Client::Client(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}
Client::~Client() = default;

std::shared_ptr<const Client::Connection> Client::Connect() const {
  const std::lock_guard lock(mutex_);
  if (!connection_) {
    const Address address = endpoint_.locate();
    connection_ = std::make_shared<const Connection>(
        address, endpoint_.channel ? endpoint_.channel : OpenChannel(address, endpoint_.security));
  }
  return connection_;
}

template <typename Rpc>
std::string Client::Call(int limit_seconds, const std::stop_token& stop, Rpc rpc) const {
  const std::shared_ptr<const Connection> connection = Connect();
  ClientContext context;
  if (limit_seconds != kNoLimit) {
    context.set_deadline(std::chrono::system_clock::now() +
                         std::chrono::milliseconds(TimeoutMs(limit_seconds)));
  }
  if (!endpoint_.security.token.empty()) {
    context.AddMetadata("authorization", "Bearer " + endpoint_.security.token);
  }
  const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
  const grpc::Status status = rpc(*connection, &context);
  if (status.ok()) return connection->name;
  if (IsOutage(status) && !stop.stop_requested()) {
    const std::lock_guard lock(mutex_);
    if (connection_ == connection) connection_.reset();
  }
  Throw(status, connection->name);
}

std::vector<ModelInfo> Client::ListModels() const {
  v1::ListModelsResponse response;
  Call(10, {}, [&](const Connection& server, ClientContext* context) {
    return server.models->ListModels(context, {}, &response);
  });
  std::vector<ModelInfo> models;
  for (const v1::ModelInfo& model : response.models()) models.push_back(FromProto(model));
  return models;
}

Model Client::FetchModel(const std::string& id, const std::stop_token& stop) const {
  v1::FetchModelRequest request;
  request.set_model_id(id);
  std::string file;
  const std::string name = Call(300, stop, [&](const Connection& server, ClientContext* context) {
    const auto reader = server.models->FetchModel(context, request);
    for (v1::FetchModelResponse response; reader->Read(&response);) {
      if (file.size() + response.chunk().size() > kMaxDownloadBytes) {
        context->TryCancel();
        reader->Finish();
        throw InputError("the model at {} is above the limit of {} MiB for a download", server.name,
                         kMaxDownloadBytes >> 20);
      }
      file += response.chunk();
    }
    return reader->Finish();
  });
  try {
    return Model::Parse(file, "the model from " + name);
  } catch (const InputError& error) {
    // It is not the caller's fault, and the next copy may be whole.
    throw Error("{}", error.what());
  }
}

void Client::Evaluate(const LeafBatch& leaves, Predictions& predictions, const std::string& id,
                      const std::stop_token& stop) const {
  v1::EvaluateRequest request;
  request.set_model_id(id);
  ToProto(leaves, *request.mutable_leaves());
  // No number takes more than three bytes, so most batches need no exact count.
  if (3 * (leaves.features.size() + 2 * leaves.keys.size()) > kMaxMessageBytes / 2) {
    CheckSize(request);
  }
  v1::EvaluateResponse response;
  const std::string name = Call(120, stop, [&](const Connection& server, ClientContext* context) {
    return server.evaluation->Evaluate(context, request, &response);
  });
  predictions.mover_values.assign(response.mover_values().begin(), response.mover_values().end());
  predictions.logits.assign(response.logits().begin(), response.logits().end());
  if (predictions.mover_values.size() != leaves.size() ||
      predictions.logits.size() != leaves.keys.size() || !AllFinite(predictions.logits) ||
      !std::ranges::all_of(predictions.mover_values, [](float v) { return std::abs(v) <= 1; })) {
    throw Error("the server at {} sent a malformed evaluation", name);
  }
}

void Client::Analyse(const v1::StreamAnalysisRequest& request,
                     const std::function<void(const v1::Analysis&)>& hear,
                     const std::stop_token& stop) const {
  Call(kNoLimit, stop, [&](const Connection& server, ClientContext* context) {
    const auto reader = server.analysis->StreamAnalysis(context, request);
    for (v1::StreamAnalysisResponse response; reader->Read(&response);) hear(response.analysis());
    return reader->Finish();
  });
}

v1::FetchWorkResponse Client::FetchWork(const v1::FetchWorkRequest& request,
                                        const std::stop_token& stop) const {
  v1::FetchWorkResponse response;
  Call(15, stop, [&](const Connection& server, ClientContext* context) {
    return server.self_play->FetchWork(context, request, &response);
  });
  return response;
}

v1::SubmitGamesResponse Client::SubmitGames(const v1::SubmitGamesRequest& request,
                                            const std::stop_token& stop) const {
  CheckSize(request);
  v1::SubmitGamesResponse response;
  Call(60, stop, [&](const Connection& server, ClientContext* context) {
    return server.self_play->SubmitGames(context, request, &response);
  });
  return response;
}

void Persist(const std::function<void()>& call, const std::stop_token& stop) {
  std::optional<Backoff> backoff;
  const Stopwatch stopwatch;
  std::optional<Stopwatch> outage;
  do {
    try {
      return call();
    } catch (const Busy&) {
      if (stopwatch.Seconds() > 60) throw;
    } catch (const Unreachable&) {
      if (!outage) outage.emplace();
      if (outage->Seconds() > 3 && !stop.stop_requested()) throw;
    }
    if (!backoff) backoff.emplace();
    backoff->Fail();
  } while (!WaitFor(stop, backoff->SecondsLeft()));
}

}  // namespace alea
