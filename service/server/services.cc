#include "alea/service/server/services.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "alea/service/learner/game_intake.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/rpc/wire.h"
#include "alea/service/server/rules_calls.h"

namespace alea {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 20;
// A CPU gains little from larger batches, and their games would take minutes to arrive.
constexpr int kCpuBatchGames = 8;
constexpr int kGpuBatchGames = 256;

[[noreturn]] void EndForShutdown() { throw Unreachable("it is shutting down"); }

void AddRules(const GameCatalog& games, MethodTable& service) {
  service.AddUnary<v1::ListGamesRequest>({"ListGames"},
                                         [&](const auto&, const Caller&) { return games.List(); });
  service.AddUnary<v1::NewGameRequest>(
      {"NewGame"}, [&](const auto& request, const Caller&) { return NewGame(games, request); });
  service.AddUnary<v1::ListActionsRequest>(
      {"ListActions"},
      [&](const auto& request, const Caller&) { return ListActions(games, request); });
  service.AddUnary<v1::ApplyActionRequest>(
      {"ApplyAction"},
      [&](const auto& request, const Caller&) { return ApplyAction(games, request); });
}

void AddAnalysis(Analyst& analyst, MethodTable& service) {
  service.AddUnary<v1::AnalyseRequest>({"Analyse"}, [&](const auto& request, const Caller& caller) {
    v1::AnalyseResponse response;
    *response.mutable_analysis() = analyst.Analyse(request, caller);
    return response;
  });
  service.AddUnary<v1::ReviewRequest>({"Review"}, [&](const auto& request, const Caller& caller) {
    return analyst.Review(request, caller);
  });
  service.Add({"StreamAnalysis"}, [&](Call& call) {
    // It has the fields of `StreamAnalysisRequest`.
    v1::AnalyseRequest request;
    call.Read(request);
    const auto write = [&](const v1::Analysis& analysis, bool done) {
      v1::StreamAnalysisResponse response;
      *response.mutable_analysis() = analysis;
      response.set_done(done);
      call.Write(response);
    };
    const auto report = [&](const v1::Analysis& so_far) { write(so_far, false); };
    write(analyst.Analyse(request, call.caller(), report), true);
  });
}

template <typename Response, typename Request>
Response Evaluate(Backend& backend, const Request& request, const Caller& caller) {
  const std::string& id =
      request.model_id().empty() ? request.leaves().model_id() : request.model_id();
  if (id == kNoModel) {
    throw InputError("no model on offer learned rules like those of these leaves; name one");
  }
  ModelRegistry::Entry model = backend.models.Find(id);
  // Leaves name a model only to tell their game, so they move on with a run.
  if (request.model_id().empty()) model = backend.models.NewestLike(model);
  // A learner's workers ask every model in turn, and never again.
  if (request.model_id().empty() && backend.intake == nullptr) backend.models.Pin(model);
  const LeafBatch leaves = FromProto(request.leaves());
  if (!model->evaluator->Accepts(leaves) &&
      !model->evaluator->Accepts(leaves, backend.games.Of(model->info())->encoding())) {
    throw InputError("a feature, slot or class is out of range for model {}", model->info().id);
  }
  Predictions answers;
  if (model->net) {
    // It costs the same for each leaf in a batch of any size, so merging would only add a wait.
    model->net->Evaluate(leaves, answers);
  } else {
    backend.batcher.Evaluate(*model->evaluator, leaves, answers, caller);
  }
  backend.evaluated_leaves += std::ssize(leaves);
  Response response;
  response.set_model_id(model->info().id);
  response.mutable_mover_values()->Add(answers.mover_values.begin(), answers.mover_values.end());
  response.mutable_logits()->Add(answers.logits.begin(), answers.logits.end());
  return response;
}

void AddEvaluation(Backend& backend, MethodTable& service) {
  service.AddUnary<v1::EvaluateRequest>(
      {"Evaluate"}, [&](const auto& request, const Caller& caller) {
        return Evaluate<v1::EvaluateResponse>(backend, request, caller);
      });
  service.Add({.name = "EvaluateStream", .endless = true}, [&](Call& call) {
    const std::stop_token draining = backend.draining.get_token();
    v1::EvaluateStreamRequest request;
    const auto read = [&] {
      const std::stop_callback wake(draining, [&] { call.Cancel(); });
      return call.ReadNext(request);
    };
    while (!draining.stop_requested() && read()) {
      if (!call.Write(Evaluate<v1::EvaluateStreamResponse>(backend, request, call.caller()))) {
        return;
      }
    }
    if (draining.stop_requested()) EndForShutdown();
  });
}

void AddModels(Backend& backend, MethodTable& service) {
  service.AddUnary<v1::ListModelsRequest>({"ListModels"}, [&](const auto&, const Caller&) {
    v1::ListModelsResponse response;
    for (const ModelRegistry::Entry& model : backend.models.All()) {
      *response.add_models() = ToProto(backend.models.Pin(model)->info());
    }
    return response;
  });
  service.Add({"FetchModel"}, [&](Call& call) {
    v1::FetchModelRequest request;
    call.Read(request);
    const ModelRegistry::Entry model = backend.models.Find(request.model_id());
    if (model->file.empty()) throw InputError("model {} has no file", model->info().id);
    v1::FetchModelResponse response;
    for (size_t start = 0; start < model->file.size(); start += kChunkBytes) {
      response.set_chunk(model->file.substr(start, kChunkBytes));
      if (!call.Write(response)) return;
      backend.model_bytes += std::ssize(response.chunk());
    }
  });
  service.Add({.name = "WatchModels", .endless = true}, [&](Call& call) {
    v1::WatchModelsRequest request;
    call.Read(request);
    v1::WatchModelsResponse response;
    while (!call.caller().is_gone()) {
      const ModelRegistry::Entry model = backend.models.Pin(backend.models.Newest());
      if (model && model->info().id != response.model().id()) {
        *response.mutable_model() = ToProto(model->info());
        if (!call.Write(response)) return;
      }
      if (WaitFor(backend.draining.get_token(), 1)) EndForShutdown();
    }
  });
}

GameIntake& IntakeOf(const Backend& backend) {
  if (backend.intake == nullptr) {
    throw NoLearner(
        "this server only serves a model; workers need `alea learn --listen HOST:PORT`");
  }
  return *backend.intake;
}

GameIntake& IntakeFor(Backend& backend, const std::string& worker) {
  GameIntake& intake = IntakeOf(backend);
  CheckLength("worker", worker, kMaxPhraseBytes);
  if (backend.workers.Note(worker) && worker != kLocalWorkerName) {
    backend.log.Info("worker joined", {{"worker", worker}});
  }
  return intake;
}

v1::FetchWorkResponse FetchWork(Backend& backend, const v1::FetchWorkRequest& request) {
  GameIntake& intake = IntakeFor(backend, request.worker());
  const ModelRegistry::Entry model = backend.models.Newest();
  const int batch_games =
      model->net ? 0 : (backend.models.UsesGpu() ? kGpuBatchGames : kCpuBatchGames);
  backend.workers.NoteThreads(request.worker(),
                              std::min<int64_t>(request.threads(), GameIntake::kMostThreads));
  if (model->net) intake.Expect(backend.workers.Threads());
  v1::FetchWorkResponse work =
      intake.Assign(request, std::max(backend.workers.Active(), 1), batch_games);
  work.set_model_id(model->info().id);
  work.set_batch_games(batch_games);
  return work;
}

v1::SubmitGamesResponse SubmitGames(Backend& backend, const v1::SubmitGamesRequest& request) {
  CheckLength("run_id", request.run_id(), kMaxPhraseBytes);
  const auto [accepted, duplicates, declined] =
      IntakeFor(backend, request.worker()).Submit(request);
  backend.workers.Note(request.worker(), accepted.games, accepted.positions);
  backend.duplicate_games += duplicates;
  backend.submitted_bytes += static_cast<int64_t>(request.ByteSizeLong());
  v1::SubmitGamesResponse response;
  response.set_accepted(accepted.games);
  response.set_duplicates(duplicates);
  response.mutable_declined()->Add(declined.begin(), declined.end());
  return response;
}

v1::ListWorkersResponse ListWorkers(const Backend& backend) {
  v1::ListWorkersResponse response;
  response.set_run_id(IntakeOf(backend).run_id());
  response.set_games(IntakeOf(backend).totals().games);
  for (const WorkerStatus& status : backend.workers.Workers()) {
    v1::WorkerInfo& worker = *response.add_workers();
    worker.set_name(status.name);
    worker.set_games(status.games);
    worker.set_positions(status.positions);
    worker.set_games_per_second(status.games_per_second);
    worker.set_idle_seconds(status.idle_seconds);
  }
  return response;
}

void AddSelfPlay(Backend& backend, MethodTable& service) {
  service.AddUnary<v1::FetchWorkRequest>(
      {.name = "FetchWork", .submits = true},
      [&](const auto& request, const Caller&) { return FetchWork(backend, request); });
  service.AddUnary<v1::SubmitGamesRequest>(
      {.name = "SubmitGames", .submits = true},
      [&](const auto& request, const Caller&) { return SubmitGames(backend, request); });
  service.AddUnary<v1::ListWorkersRequest>(
      {"ListWorkers"}, [&](const auto&, const Caller&) { return ListWorkers(backend); });
}

}  // namespace

std::vector<MethodTable> MakeServices(Backend& backend) {
  std::vector<MethodTable> services;
  AddRules(backend.games, services.emplace_back("alea.v1.RulesService"));
  AddAnalysis(backend.analyst, services.emplace_back("alea.v1.AnalysisService"));
  AddEvaluation(backend, services.emplace_back("alea.v1.EvaluationService"));
  AddModels(backend, services.emplace_back("alea.v1.ModelService"));
  AddSelfPlay(backend, services.emplace_back("alea.v1.SelfPlayService"));
  return services;
}

}  // namespace alea
