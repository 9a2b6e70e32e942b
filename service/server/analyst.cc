#include "alea/service/server/analyst.h"

#include <algorithm>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/agents/analysis.h"
#include "alea/service/client/batched_agent.h"
#include "alea/service/client/model_choice.h"
#include "alea/service/rpc/stop_after.h"

namespace alea {
namespace {

v1::Analysis Describe(const Position& position, const Decision& decision,
                      std::span<const Line> lines) {
  v1::Analysis analysis;
  *analysis.mutable_state() = StateOf(position);
  if (!position.Actions().empty()) analysis.set_best(position.ActionText(decision.action));
  analysis.set_white_value(decision.white_value);
  analysis.set_depth(decision.depth);
  analysis.set_nodes(decision.nodes);
  for (const size_t action : Ranking(decision)) {
    const ActionReport& report = decision.reports[action];
    v1::ActionAnalysis& message = *analysis.add_actions();
    message.set_action(position.ActionText(action));
    if (report.has_value) message.set_white_value(report.white_value);
    message.set_policy(report.policy);
    message.set_visits(report.visits);
  }
  for (const Line& line : lines) {
    v1::AnalysisLine& message = *analysis.add_lines();
    message.set_white_value(line.white_value);
    message.set_plies_to_end(line.plies_to_end);
    for (const std::string& step : StepsOf(position, line)) message.add_steps(step);
  }
  for (const float value : decision.outcome_white_values) analysis.add_outcome_white_values(value);
  return analysis;
}

// `report` is called on the searching thread.
v1::Analysis Search(const AgentSpec& spec, const Position& position,
                    const v1::AnalyseRequest& asked, const std::stop_token& stop,
                    const Analyst::Report& report) {
  const Stopwatch stopwatch;
  std::vector<Line> lines;
  const auto describe = [&](const Decision& decision) {
    v1::Analysis analysis = Describe(position, decision, lines);
    analysis.set_seconds(stopwatch.Seconds());
    analysis.set_model_id(spec.model_id);
    return analysis;
  };
  const Request request{.lines = std::max(1, static_cast<int>(asked.lines())),
                        .on_lines = [&](const Decision& so_far, std::span<const Line> latest) {
                          lines.assign(latest.begin(), latest.end());
                          if (report) report(describe(so_far));
                        }};
  SoloAgent agent(WithRequest(spec, request));
  agent.NewGame();
  Rng rng = Rng::For(asked.seed(), 0, Stream::kWhiteSearch);
  Decision decision;
  agent.Decide({position, rng, stop}, decision);
  const bool cut_short = stop.stop_requested();
  v1::Analysis analysis = describe(decision);
  analysis.set_cut_short(cut_short);
  return analysis;
}

// Null if the agent is to use none.
ModelRegistry::Entry DefaultFor(const ModelRegistry& registry, const Variant& variant,
                                const RequestAgent& agent) {
  const std::vector<ModelRegistry::Entry> models = registry.All();
  std::vector<ModelInfo> infos;
  infos.reserve(models.size());
  for (const ModelRegistry::Entry& model : models) infos.push_back(model->info());
  const std::optional<size_t> best = DefaultModel(infos, variant, agent);
  return best ? models[*best] : nullptr;
}

// Leaves time for the answer to travel.
double SecondsToSearch(const Caller& caller, double limit) {
  const double left = caller.seconds_left();
  return std::clamp(left - std::clamp(left / 5, 0.005, 0.5), 0.0, limit);
}

}  // namespace

v1::Analysis Analyst::Analyse(const v1::AnalyseRequest& request, const Caller& caller,
                              const Report& report) {
  CheckCount("lines", request.lines(), kMaxLines);
  const std::shared_ptr<const Variant> variant = games_.Find(request.game());
  const auto position = PositionAfter(*variant, request.position(), request.history());
  const AgentSpec agent = AgentFor(request, *variant, caller);
  if (const Verdict verdict = position->Judge(); verdict.IsOver()) {
    return Describe(*position, {.white_value = WhiteValue(verdict.result)}, {});
  }
  Gate::Pass pass = gate_.Enter({[&] { return cutoff_.stop_requested() || caller.is_gone(); }});

  std::stop_source halt;
  const std::stop_callback forward(cutoff_.get_token(), [&] { halt.request_stop(); });
  const std::jthread timer = StopAfter(SecondsToSearch(caller, limits_.search_seconds), halt);
  std::mutex mutex;
  std::optional<v1::Analysis> news;
  const Report keep_latest = [&](const v1::Analysis& so_far) {
    const std::lock_guard lock(mutex);
    news = so_far;
  };
  // The search has its own thread, while this one watches the caller and talks to it.
  std::future<v1::Analysis> result = std::async(std::launch::async, [&] {
    const Gate::Pass own = std::move(pass);
    return Search(agent, *position, request, halt.get_token(), report ? keep_latest : Report());
  });
  bool gone = false;
  while (result.wait_for(Caller::kLookEvery) != std::future_status::ready) {
    gone = caller.is_gone();
    if (gone) halt.request_stop();
    std::unique_lock lock(mutex);
    const std::optional<v1::Analysis> latest = std::exchange(news, std::nullopt);
    lock.unlock();
    if (latest) report(*latest);
  }
  if (gone) throw Unreachable("the call ended during its search");
  return result.get();
}

AgentSpec Analyst::AgentFor(const v1::AnalyseRequest& request, const Variant& variant,
                            const Caller& caller) const {
  const RequestAgent agent = RequestAgent::Check(request.agent(), variant, limits_);
  const bool names_model = !request.model_id().empty();
  if (names_model && agent.has_eval) {
    throw InputError("give model_id or the agent's eval, not both");
  }
  const ModelRegistry::Entry model =
      names_model ? models_.Find(request.model_id()) : DefaultFor(models_, variant, agent);
  if (!model || model->net) {
    return ParseAgent(agent.Text(), variant, {.default_net = model ? model->net : nullptr});
  }
  if (agent.kind != "mcts") throw InputError("only mcts can use model {}", model->info().id);
  model->info().CheckFits(variant, agent.transfer);
  AgentSpec spec = BatchedMcts(agent.keys, variant, model->info().id);
  spec.batch_evaluator = std::make_shared<EvaluateWith>(
      [this, model, &caller](const LeafBatch& leaves, Predictions& predictions) {
        if (!model->evaluator->Accepts(leaves)) {
          throw InputError("model {} has too few inputs for this game", model->info().id);
        }
        batcher_.Evaluate(*model->evaluator, leaves, predictions, caller);
      });
  return spec;
}

}  // namespace alea
