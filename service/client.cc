#include "alea/service/client.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <grpcpp/grpcpp.h>

#include "alea/service/call_errors.h"
#include "alea/service/grpc_setup.h"
#include "alea/service/wire.h"
#include "alea/v1/evaluation_service.grpc.pb.h"
#include "alea/v1/model_service.grpc.pb.h"
#include "alea/v1/self_play_service.grpc.pb.h"

namespace alea {
namespace {

using grpc::ClientContext;
using grpc::StatusCode;
using std::chrono::seconds;

std::shared_ptr<grpc::Channel> OpenChannel(const Address& address) {
  SetUpGrpc();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // gRPC's own back-off grows to minutes, long after a restarted server is back.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 200);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  // A cluster's web proxy is not the way to its own nodes.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel("dns:///" + address.ToString(),
                                   grpc::InsecureChannelCredentials(), arguments);
}

class ServerModel final : public RemoteModel {
 public:
  explicit ServerModel(const Address& address) : client_(address), info_(client_.DescribeModel()) {}

  const ModelInfo& info() const override { return info_; }
  std::shared_ptr<const SparseNet> Download() const override {
    return std::make_shared<SparseNet>(client_.FetchModel(info_.id));
  }
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    client_.Evaluate(leaves, predictions, info_.id);
  }

 private:
  Client client_;
  ModelInfo info_;
};

}  // namespace

struct Client::Connection {
  // The one place where status codes become exceptions.
  template <typename Rpc>
  void Call(seconds limit, Rpc rpc) const {
    ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + limit);
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    const grpc::Status status = rpc(&context);
    switch (status.error_code()) {
      case StatusCode::OK:
        return;
      case StatusCode::UNAVAILABLE:
      case StatusCode::DEADLINE_EXCEEDED:
      case StatusCode::CANCELLED:
        throw Unreachable("cannot reach the server at {}: {}", name, status.error_message());
      case StatusCode::RESOURCE_EXHAUSTED:
        throw Busy("the server at {} is busy: {}", name, status.error_message());
      case StatusCode::INVALID_ARGUMENT:
      case StatusCode::FAILED_PRECONDITION:
      case StatusCode::NOT_FOUND:
        throw InputError("the server at {} refused: {}", name, status.error_message());
      default:
        throw Error("the server at {} failed: {}", name, status.error_message());
    }
  }

  std::string name;
  std::stop_token stop;
  std::unique_ptr<v1::ModelService::Stub> models;
  std::unique_ptr<v1::EvaluationService::Stub> evaluation;
  std::unique_ptr<v1::SelfPlayService::Stub> self_play;
};

Client::Client(const Address& address, std::stop_token stop) {
  const std::shared_ptr<grpc::Channel> channel = OpenChannel(address);
  connection_ = std::make_unique<Connection>(
      Connection{address.ToString(), std::move(stop), v1::ModelService::NewStub(channel),
                 v1::EvaluationService::NewStub(channel), v1::SelfPlayService::NewStub(channel)});
}

Client::~Client() = default;

ModelInfo Client::DescribeModel() const {
  v1::ListModelsResponse response;
  connection_->Call(seconds(5), [&](ClientContext* context) {
    return connection_->models->ListModels(context, {}, &response);
  });
  if (response.models().empty()) throw Error("the server at {} has no model", connection_->name);
  return FromProto(response.models(0));
}

Model Client::FetchModel(const std::string& id) const {
  v1::FetchModelRequest request;
  request.set_model_id(id);
  std::string file;
  connection_->Call(seconds(300), [&](ClientContext* context) {
    const auto reader = connection_->models->FetchModel(context, request);
    for (v1::FetchModelResponse response; reader->Read(&response);) {
      file += response.chunk();
      if (file.size() > kMaxTensorFileBytes) context->TryCancel();
    }
    return reader->Finish();
  });
  return Model::Parse(file, "the model from " + connection_->name);
}

void Client::Evaluate(const LeafBatch& leaves, Predictions& predictions,
                      const std::string& id) const {
  v1::EvaluateRequest request;
  request.set_model_id(id);
  ToProto(leaves, *request.mutable_leaves());
  v1::EvaluateResponse response;
  connection_->Call(seconds(30), [&](ClientContext* context) {
    return connection_->evaluation->Evaluate(context, request, &response);
  });
  predictions.mover_values.assign(response.mover_values().begin(), response.mover_values().end());
  predictions.logits.assign(response.logits().begin(), response.logits().end());
  if (predictions.mover_values.size() != leaves.size() ||
      predictions.logits.size() != leaves.keys.size() || !AllFinite(predictions.logits) ||
      !std::ranges::all_of(predictions.mover_values, [](float v) { return std::abs(v) <= 1; })) {
    throw Error("the server at {} sent a malformed evaluation", connection_->name);
  }
}

v1::FetchWorkResponse Client::FetchWork(const v1::FetchWorkRequest& request) const {
  v1::FetchWorkResponse response;
  connection_->Call(seconds(10), [&](ClientContext* context) {
    return connection_->self_play->FetchWork(context, request, &response);
  });
  return response;
}

v1::SubmitGamesResponse Client::SubmitGames(const v1::SubmitGamesRequest& request) const {
  v1::SubmitGamesResponse response;
  connection_->Call(seconds(4), [&](ClientContext* context) {
    return connection_->self_play->SubmitGames(context, request, &response);
  });
  return response;
}

std::shared_ptr<const RemoteModel> ConnectToModel(std::string_view address) {
  return std::make_shared<ServerModel>(Address::Parse(address));
}

}  // namespace alea
