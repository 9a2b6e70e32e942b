#include "alea/service/server.h"

#include <chrono>

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include "alea/core/util/text.h"
#include "alea/service/call_errors.h"
#include "alea/service/game_intake.h"
#include "alea/service/grpc_setup.h"
#include "alea/service/wire.h"
#include "alea/v1/evaluation_service.grpc.pb.h"
#include "alea/v1/model_service.grpc.pb.h"
#include "alea/v1/self_play_service.grpc.pb.h"

namespace alea {
namespace {

using grpc::ServerContext;
using grpc::Status;
using grpc::StatusCode;

class NotFound : public Error {
 public:
  using Error::Error;
};

// The one place where exceptions become status codes.
template <typename Work>
Status Answer(Work work) {
  try {
    work();
    return Status::OK;
  } catch (const InputError& error) {
    return {StatusCode::INVALID_ARGUMENT, error.what()};
  } catch (const NotFound& error) {
    return {StatusCode::NOT_FOUND, error.what()};
  } catch (const Busy& error) {
    return {StatusCode::RESOURCE_EXHAUSTED, error.what()};
  } catch (const std::exception& error) {
    return {StatusCode::INTERNAL, error.what()};
  }
}

std::shared_ptr<const ServedModel> Find(const ModelShelf& models, const std::string& id) {
  std::shared_ptr<const ServedModel> model = models.Find(id);
  if (!model) throw NotFound("model {} is not on offer", Quoted(id));
  return model;
}

class ModelService final : public v1::ModelService::Service {
 public:
  explicit ModelService(const ModelShelf& models) : models_(models) {}

  Status ListModels(ServerContext* /*context*/, const v1::ListModelsRequest* /*request*/,
                    v1::ListModelsResponse* response) override {
    return Answer([&] { *response->add_models() = ToProto(models_.Pin()->net->info()); });
  }

  Status FetchModel(ServerContext* /*context*/, const v1::FetchModelRequest* request,
                    grpc::ServerWriter<v1::FetchModelResponse>* writer) override {
    return Answer([&] {
      constexpr size_t kChunkBytes = size_t{1} << 20;
      const auto model = Find(models_, request->model_id());
      v1::FetchModelResponse response;
      for (size_t start = 0; start < model->file.size(); start += kChunkBytes) {
        response.set_chunk(std::string_view(model->file).substr(start, kChunkBytes));
        if (!writer->Write(response)) return;
      }
    });
  }

 private:
  const ModelShelf& models_;
};

class EvaluationService final : public v1::EvaluationService::Service {
 public:
  explicit EvaluationService(const ModelShelf& models) : models_(models) {}

  Status Evaluate(ServerContext* /*context*/, const v1::EvaluateRequest* request,
                  v1::EvaluateResponse* response) override {
    return Answer([&] {
      const std::shared_ptr<const SparseNet> net = Find(models_, request->model_id())->net;
      const LeafBatch leaves = FromProto(request->leaves());
      if (!net->Accepts(leaves)) {
        throw InputError("a feature, slot or class is out of range for model {}", net->info().id);
      }
      Predictions answers;
      net->Evaluate(leaves, answers);
      response->set_model_id(net->info().id);
      response->mutable_mover_values()->Add(answers.mover_values.begin(),
                                            answers.mover_values.end());
      response->mutable_logits()->Add(answers.logits.begin(), answers.logits.end());
    });
  }

 private:
  const ModelShelf& models_;
};

class SelfPlayService final : public v1::SelfPlayService::Service {
 public:
  SelfPlayService(const ModelShelf& models, GameIntake* intake)
      : models_(models), intake_(intake) {}

  Status FetchWork(ServerContext* /*context*/, const v1::FetchWorkRequest* /*request*/,
                   v1::FetchWorkResponse* response) override {
    if (intake_ == nullptr) return NoLearner();
    return Answer([&] {
      *response = intake_->Assign();
      response->set_model_id(models_.Newest()->net->info().id);
    });
  }

  Status SubmitGames(ServerContext* /*context*/, const v1::SubmitGamesRequest* request,
                     v1::SubmitGamesResponse* response) override {
    if (intake_ == nullptr) return NoLearner();
    return Answer([&] { *response = intake_->Submit(request->batch()); });
  }

 private:
  static Status NoLearner() {
    return {StatusCode::FAILED_PRECONDITION,
            "this server only serves a model; workers need `alea learn --listen HOST:PORT`"};
  }

  const ModelShelf& models_;
  GameIntake* intake_;
};

}  // namespace

struct Server::Services {
  Services(const ModelShelf& shelf, GameIntake* intake)
      : models(shelf), evaluation(shelf), self_play(shelf, intake) {}

  ModelService models;
  EvaluationService evaluation;
  SelfPlayService self_play;
  std::unique_ptr<grpc::Server> server;
};

Server::Server(const Address& address, const ModelShelf& models, GameIntake* intake)
    : address_(address) {
  SetUpGrpc();
  services_ = std::make_unique<Services>(models, intake);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  // By default a second server would share the port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddListeningPort(address.ToString(), grpc::InsecureServerCredentials(), &address_.port);
  builder.RegisterService(&services_->models);
  builder.RegisterService(&services_->evaluation);
  builder.RegisterService(&services_->self_play);
  services_->server = builder.BuildAndStart();
  if (!services_->server) {
    throw Error("cannot listen on {}: the port is in use, or the host is not this machine",
                address.ToString());
  }
}

Server::~Server() {
  services_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

}  // namespace alea
