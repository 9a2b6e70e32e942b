#include "alea/service/server/analyst.h"

#include <algorithm>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/agents/analysis.h"
#include "alea/service/rpc/request_agent.h"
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
                    const v1::AnalyseRequest& asked, double seconds, const std::stop_token& stop,
                    const Analyst::Report& report) {
  const Stopwatch stopwatch;
  std::vector<Line> lines;
  const auto describe = [&](const Decision& decision) {
    v1::Analysis analysis = Describe(position, decision, lines);
    analysis.set_seconds(stopwatch.Seconds());
    analysis.set_model_id(spec.model_id);
    analysis.set_evaluator(spec.evaluator);
    return analysis;
  };
  const Request request{.lines = std::max(1, static_cast<int>(asked.lines())),
                        .on_lines =
                            [&](const Decision& so_far, std::span<const Line> latest) {
                              lines.assign(latest.begin(), latest.end());
                              if (report) report(describe(so_far));
                            },
                        .seconds_to_stop = seconds};
  SoloAgent agent(WithRequest(spec, request));
  agent.NewGame();
  Rng rng = Rng::For(asked.seed(), 0, Stream::kWhiteSearch);
  Decision decision;
  agent.Decide({position, rng, stop}, decision);
  const bool cut_short = stop.stop_requested() || decision.cut_short;
  v1::Analysis analysis = describe(decision);
  analysis.set_cut_short(cut_short);
  return analysis;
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
  const double seconds = SecondsToSearch(caller, limits_.search_seconds);
  const std::jthread timer = StopAfter(seconds, halt);
  std::mutex mutex;
  std::optional<v1::Analysis> news;
  const Report keep_latest = [&](const v1::Analysis& so_far) {
    const std::lock_guard lock(mutex);
    news = so_far;
  };
  // The search has its own thread, while this one watches the caller and talks to it.
  std::future<v1::Analysis> result = std::async(std::launch::async, [&] {
    const Gate::Pass own = std::move(pass);
    return Search(agent, *position, request, seconds, halt.get_token(),
                  report ? keep_latest : Report());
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
  const AgentConfig agent = ReadRequestAgent(request.agent(), variant, limits_);
  const SearchAgentConfig* search = agent.Search();
  if (search == nullptr) return MakeAgent(agent, variant);
  const bool names_model = !request.model_id().empty();
  if (names_model && !search->eval.empty()) {
    throw InputError("give model_id or the agent's eval, not both");
  }
  const ModelRegistry::Entry model =
      names_model ? models_.Find(request.model_id()) : models_.DefaultFor(variant, *search);
  AgentSpec spec = MakeAgent(agent, variant, {.default_net = model ? model->evaluator : nullptr});
  if (spec.batch_evaluator) {
    spec.batch_evaluator = std::make_shared<DelegatingNet>(
        model->info(), variant.encoding(),
        [this, model, &caller](const LeafBatch& leaves, Predictions& predictions) {
          batcher_.Evaluate(*model->evaluator, leaves, predictions, caller);
        });
  }
  return spec;
}

}  // namespace alea
