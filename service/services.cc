// Each method reads its own request, which gRPC calls "streamed", so that a call without a token
// or a place is refused before its message is parsed.

#include "alea/service/services.h"

#include <algorithm>
#include <string>
#include <string_view>

#include <grpcpp/grpcpp.h>

#include "alea/service/call_errors.h"
#include "alea/service/game_intake.h"
#include "alea/service/rules_calls.h"
#include "alea/service/stop_after.h"
#include "alea/service/wire.h"
#include "alea/v1/analysis_service.grpc.pb.h"
#include "alea/v1/evaluation_service.grpc.pb.h"
#include "alea/v1/model_service.grpc.pb.h"
#include "alea/v1/rules_service.grpc.pb.h"
#include "alea/v1/self_play_service.grpc.pb.h"

namespace alea {
namespace {

using grpc::ServerContext;
using grpc::Status;
template <typename Request, typename Response>
using Unary = grpc::ServerUnaryStreamer<Request, Response>;
template <typename Request, typename Response>
using Split = grpc::ServerSplitStreamer<Request, Response>;

[[noreturn]] void RefuseUnread(const google::protobuf::Message& request, const Caller& caller) {
  if (caller.is_gone()) throw Unreachable("the call ended before its request arrived");
  throw InputError("the request is not a well-formed {}", request.GetTypeName());
}

[[noreturn]] void EndForShutdown() { throw Unreachable("it is shutting down"); }

template <typename Generated>
class Service : public Generated {
 public:
  explicit Service(Backend& backend) : backend_(backend) {}

 protected:
  Backend& backend() const { return backend_; }

  // For a call with one request. `work` takes it and the caller.
  template <template <typename, typename> typename Stream, typename Request, typename Response,
            typename Work>
  Status Read(ServerContext* context, Stream<Request, Response>* stream, const Method& method,
              Work work) {
    return backend_.desk.Answer(*context, method, [&](const Caller& caller) {
      Request request;
      if (!stream->Read(&request)) RefuseUnread(request, caller);
      work(request, caller);
    });
  }

  // As `Read`, for `work` that returns the one response.
  template <typename Request, typename Response, typename Work>
  Status Reply(ServerContext* context, Unary<Request, Response>* stream, const Method& method,
               Work work) {
    return Read(context, stream, method, [&](const Request& request, const Caller& caller) {
      stream->WriteLast(work(request, caller), {});
    });
  }

 private:
  Backend& backend_;
};

class RulesService final : public Service<v1::RulesService::StreamedService> {
 public:
  using Service::Service;

  Status StreamedListGames(ServerContext* context,
                           Unary<v1::ListGamesRequest, v1::ListGamesResponse>* stream) override {
    return Reply(context, stream, {"ListGames"},
                 [&](const auto&, const Caller&) { return backend().games.List(); });
  }

  Status StreamedNewGame(ServerContext* context,
                         Unary<v1::NewGameRequest, v1::NewGameResponse>* stream) override {
    return Reply(context, stream, {"NewGame"}, [&](const auto& request, const Caller&) {
      return alea::NewGame(backend().games, request);
    });
  }

  Status StreamedListActions(
      ServerContext* context,
      Unary<v1::ListActionsRequest, v1::ListActionsResponse>* stream) override {
    return Reply(context, stream, {"ListActions"}, [&](const auto& request, const Caller&) {
      return alea::ListActions(backend().games, request);
    });
  }

  Status StreamedApplyAction(
      ServerContext* context,
      Unary<v1::ApplyActionRequest, v1::ApplyActionResponse>* stream) override {
    return Reply(context, stream, {"ApplyAction"}, [&](const auto& request, const Caller&) {
      return alea::ApplyAction(backend().games, request);
    });
  }
};

class AnalysisService final : public Service<v1::AnalysisService::StreamedService> {
 public:
  using Service::Service;

  Status StreamedAnalyse(ServerContext* context,
                         Unary<v1::AnalyseRequest, v1::AnalyseResponse>* stream) override {
    return Reply(context, stream, {"Analyse"}, [&](const auto& request, const Caller& caller) {
      v1::AnalyseResponse response;
      *response.mutable_analysis() = backend().analyst.Analyse(request, caller);
      return response;
    });
  }

  Status StreamedStreamAnalysis(
      ServerContext* context,
      Split<v1::StreamAnalysisRequest, v1::StreamAnalysisResponse>* stream) override {
    const auto write = [&](const v1::Analysis& analysis, bool done) {
      v1::StreamAnalysisResponse response;
      *response.mutable_analysis() = analysis;
      response.set_done(done);
      stream->Write(response);
    };
    return Read(context, stream, {"StreamAnalysis"}, [&](const auto& asked, const Caller& caller) {
      // The two messages have the same fields.
      v1::AnalyseRequest request;
      if (!request.ParseFromString(asked.SerializeAsString())) RefuseUnread(asked, caller);
      const auto report = [&](const v1::Analysis& so_far) { write(so_far, false); };
      write(backend().analyst.Analyse(request, caller, report), true);
    });
  }
};

class EvaluationService final : public Service<v1::EvaluationService::StreamedService> {
 public:
  using Service::Service;

  Status StreamedEvaluate(ServerContext* context,
                          Unary<v1::EvaluateRequest, v1::EvaluateResponse>* stream) override {
    return Reply(context, stream, {"Evaluate"}, [&](const auto& request, const Caller& caller) {
      return Answers<v1::EvaluateResponse>(request, caller);
    });
  }

  Status EvaluateStream(ServerContext* context,
                        grpc::ServerReaderWriter<v1::EvaluateStreamResponse,
                                                 v1::EvaluateStreamRequest>* stream) override {
    const Method method = {.name = "EvaluateStream", .endless = true};
    return backend().desk.Answer(*context, method, [&](const Caller& caller) {
      const std::stop_token draining = backend().draining.get_token();
      // `Read` fails alike at the stream's end and for a malformed message, but only parsing
      // overwrites the request.
      constexpr std::string_view kUntouched = "untouched";
      v1::EvaluateStreamRequest request;
      const auto read = [&] {
        request.set_model_id(kUntouched);
        const std::stop_callback wake(draining, [&] { context->TryCancel(); });
        return stream->Read(&request);
      };
      while (!draining.stop_requested() && read()) {
        if (!stream->Write(Answers<v1::EvaluateStreamResponse>(request, caller))) return;
      }
      if (draining.stop_requested()) EndForShutdown();
      if (request.model_id() != kUntouched) RefuseUnread(request, caller);
    });
  }

 private:
  template <typename Response, typename Request>
  Response Answers(const Request& request, const Caller& caller) {
    const ModelShelf::Entry model = backend().models.Find(request.model_id());
    const LeafBatch leaves = FromProto(request.leaves());
    if (!model->evaluator->Accepts(leaves)) {
      throw InputError("a feature, slot or class is out of range for model {}", model->info().id);
    }
    Predictions answers;
    if (model->net) {
      // It costs the same for each leaf in a batch of any size, so merging would only add a wait.
      model->net->Evaluate(leaves, answers);
    } else {
      backend().batcher.Evaluate(*model->evaluator, leaves, answers, caller);
    }
    backend().evaluated_leaves += std::ssize(leaves);
    Response response;
    response.set_model_id(model->info().id);
    response.mutable_mover_values()->Add(answers.mover_values.begin(), answers.mover_values.end());
    response.mutable_logits()->Add(answers.logits.begin(), answers.logits.end());
    return response;
  }
};

class ModelService final : public Service<v1::ModelService::StreamedService> {
 public:
  using Service::Service;

  Status StreamedListModels(ServerContext* context,
                            Unary<v1::ListModelsRequest, v1::ListModelsResponse>* stream) override {
    return Reply(context, stream, {"ListModels"}, [&](const auto&, const Caller&) {
      std::vector<ModelShelf::Entry> models = backend().models.All();
      if (const ModelShelf::Entry pinned = models.empty() ? nullptr : backend().models.Pin()) {
        models.front() = pinned;
      }
      v1::ListModelsResponse response;
      for (const ModelShelf::Entry& model : models) *response.add_models() = ToProto(model->info());
      return response;
    });
  }

  Status StreamedFetchModel(ServerContext* context,
                            Split<v1::FetchModelRequest, v1::FetchModelResponse>* stream) override {
    return Read(context, stream, {"FetchModel"}, [&](const auto& request, const Caller&) {
      constexpr size_t kChunkBytes = size_t{1} << 20;
      const ModelShelf::Entry model = backend().models.Find(request.model_id());
      v1::FetchModelResponse response;
      for (size_t start = 0; start < model->file.size(); start += kChunkBytes) {
        response.set_chunk(std::string_view(model->file).substr(start, kChunkBytes));
        if (!stream->Write(response)) return;
        backend().model_bytes += std::ssize(response.chunk());
      }
    });
  }

  Status StreamedWatchModels(
      ServerContext* context,
      Split<v1::WatchModelsRequest, v1::WatchModelsResponse>* stream) override {
    const Method method = {.name = "WatchModels", .endless = true};
    return Read(context, stream, method, [&](const auto&, const Caller& caller) {
      v1::WatchModelsResponse response;
      while (!caller.is_gone()) {
        const ModelShelf::Entry model = backend().models.Pin();
        if (model && model->info().id != response.model().id()) {
          *response.mutable_model() = ToProto(model->info());
          if (!stream->Write(response)) return;
        }
        if (WaitFor(backend().draining.get_token(), 1)) EndForShutdown();
      }
    });
  }
};

class SelfPlayService final : public Service<v1::SelfPlayService::StreamedService> {
 public:
  using Service::Service;

  Status StreamedFetchWork(ServerContext* context,
                           Unary<v1::FetchWorkRequest, v1::FetchWorkResponse>* stream) override {
    const Method method = {.name = "FetchWork", .submits = true};
    return Reply(context, stream, method, [&](const auto& request, const Caller&) {
      GameIntake& intake = IntakeFor(request.worker());
      const ModelShelf::Entry model = backend().models.Newest();
      const int batch_games =
          model->net ? 0 : (backend().models.UsesGpu() ? kGpuBatchGames : kCpuBatchGames);
      v1::FetchWorkResponse work = intake.Assign(batch_games);
      work.set_model_id(model->info().id);
      work.set_batch_games(batch_games);
      const double others = std::max(backend().roster.Active() - 1, 0);
      work.set_keep_model_seconds(others * static_cast<double>(model->file.size()) /
                                  kModelBytesPerSecond);
      return work;
    });
  }

  Status StreamedSubmitGames(
      ServerContext* context,
      Unary<v1::SubmitGamesRequest, v1::SubmitGamesResponse>* stream) override {
    const Method method = {.name = "SubmitGames", .submits = true};
    return Reply(context, stream, method, [&](const auto& request, const Caller&) {
      const auto [accepted, duplicates] = IntakeFor(request.worker()).Submit(request);
      backend().roster.Note(request.worker(), accepted.games, accepted.positions);
      backend().duplicate_games += duplicates;
      backend().submitted_bytes += static_cast<int64_t>(request.ByteSizeLong());
      v1::SubmitGamesResponse response;
      response.set_accepted(accepted.games);
      response.set_duplicates(duplicates);
      return response;
    });
  }

  Status StreamedListWorkers(
      ServerContext* context,
      Unary<v1::ListWorkersRequest, v1::ListWorkersResponse>* stream) override {
    return Reply(context, stream, {"ListWorkers"}, [&](const auto&, const Caller&) {
      v1::ListWorkersResponse response;
      response.set_run_id(Intake().run_id());
      response.set_games(Intake().totals().games);
      for (const WorkerStatus& status : backend().roster.Workers()) {
        v1::WorkerInfo& worker = *response.add_workers();
        worker.set_name(status.name);
        worker.set_games(status.games);
        worker.set_positions(status.positions);
        worker.set_games_per_second(status.games_per_second);
        worker.set_idle_seconds(status.idle_seconds);
      }
      return response;
    });
  }

 private:
  // A CPU gains little from larger batches, and their games would take minutes to arrive.
  static constexpr int kCpuBatchGames = 8;
  static constexpr int kGpuBatchGames = 256;
  // What all the workers together may fetch.
  static constexpr double kModelBytesPerSecond = 20e6;

  GameIntake& Intake() const {
    if (backend().intake == nullptr) {
      throw NoLearner(
          "this server only serves a model; workers need `alea learn --listen HOST:PORT`");
    }
    return *backend().intake;
  }

  GameIntake& IntakeFor(const std::string& worker) const {
    GameIntake& intake = Intake();
    CheckLength("worker", worker, kMaxPhraseBytes);
    if (backend().roster.Note(worker) && worker != kLocalWorkerName) {
      backend().log.Info("worker joined", {{"worker", worker}});
    }
    return intake;
  }
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeServices(Backend& backend) {
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::make_unique<RulesService>(backend));
  services.push_back(std::make_unique<AnalysisService>(backend));
  services.push_back(std::make_unique<EvaluationService>(backend));
  services.push_back(std::make_unique<ModelService>(backend));
  services.push_back(std::make_unique<SelfPlayService>(backend));
  return services;
}

}  // namespace alea
