#include "alea/service/server/analyst.h"

#include <algorithm>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <crc32c/crc32c.h>
#include <fmt/ranges.h>

#include "alea/core/game/outcome_text.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/agents/best_search.h"
#include "alea/service/rpc/request_agent.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/descriptions.h"

namespace alea {
namespace {

// `report` is called on the searching thread.
v1::Analysis Search(Searcher& searcher, const AgentSpec& spec, const Position& position,
                    const v1::AnalyseRequest& asked, double seconds, const std::stop_token& stop,
                    const Analyst::Report& report) {
  const Stopwatch stopwatch;
  std::vector<Line> lines;
  const auto describe = [&](const Decision& decision) {
    v1::Analysis analysis = AnalysisOf(position, decision, lines, asked.brief());
    analysis.set_seconds(stopwatch.Seconds());
    analysis.set_model_id(spec.model_id);
    analysis.set_evaluator(spec.evaluator);
    analysis.set_of_battle(searcher.variant->As<RunView>() != nullptr);
    return analysis;
  };
  searcher.request = {.lines = std::max(1, static_cast<int>(asked.lines())),
                      .on_lines =
                          [&](const Decision& so_far, std::span<const Line> latest) {
                            lines.assign(latest.begin(), latest.end());
                            if (report) report(describe(so_far));
                          },
                      .only_final_lines = !report,
                      .seconds_to_stop = seconds};
  const uint64_t seed = asked.seed() != 0 ? asked.seed() : crc32c::Crc32c(asked.session());
  Rng rng = Rng::For(seed, 0, Stream::kWhiteSearch);
  Decision decision;
  std::stop_source halt;
  const std::stop_callback forward(stop, [&] { halt.request_stop(); });
  std::jthread timer;
  if (asked.attacks()) {
    // The attacks must have their share of a deadline too.
    searcher.request.seconds_to_stop = 0.75 * seconds;
    timer = StopAfter(searcher.request.seconds_to_stop, halt);
  }
  searcher.agent.Decide({position, rng, halt.get_token()}, decision);
  decision.cut_short |= halt.stop_requested();
  searcher.request = {};
  v1::Analysis analysis = describe(decision);
  if (asked.attacks()) {
    const bool has_attacks = searcher.variant->HasAttacks();
    Appraiser appraiser(spec, seed, stop);
    for (const Appraisal& attack :
         appraiser.Attacks(position, 0.9 * (seconds - stopwatch.Seconds()))) {
      *analysis.add_attacks() = AttackAnalysisOf(position, attack, has_attacks);
    }
  }
  analysis.set_cut_short(stop.stop_requested() || decision.cut_short);
  return analysis;
}

// Runs `search` on a thread of its own, while this one passes on the latest of its reports.
v1::Analysis Reporting(const std::function<v1::Analysis(const Analyst::Report&)>& search,
                       const Analyst::Report& report) {
  std::mutex mutex;
  std::optional<v1::Analysis> news;
  std::future<v1::Analysis> result =
      std::async(std::launch::async, search, [&](const v1::Analysis& so_far) {
        const std::lock_guard lock(mutex);
        news = so_far;
      });
  while (result.wait_for(Caller::kLookEvery) != std::future_status::ready) {
    std::unique_lock lock(mutex);
    const std::optional<v1::Analysis> latest = std::exchange(news, std::nullopt);
    lock.unlock();
    if (latest) report(*latest);
  }
  return result.get();
}

// Leaves time for the answer to travel.
double SecondsToSearch(const Caller& caller, double limit) {
  const double left = caller.seconds_left();
  return std::clamp(left - std::clamp(left / 5, 0.005, 0.5), 0.0, limit);
}

// An agent that waits for batches is tied to its caller, and a large tree would hold too much.
bool MayBeKept(const AgentSpec& agent, const v1::Analysis& analysis) {
  return !agent.batch_evaluator && (agent.search != kMcts || analysis.nodes() <= kMaxSessionSims);
}

}  // namespace

// A call's turn to search. Making one waits for that.
class Analyst::Allowance {
 public:
  Allowance(Analyst& analyst, const Caller& caller)
      : caller_(caller),
        pass_(analyst.gate_.Enter(
            {[&] { return analyst.cutoff_.stop_requested() || caller.is_gone(); }})),
        seconds_(SecondsToSearch(caller, analyst.limits_.search_seconds)),
        watch_(analyst.watchdog_, caller, seconds_),
        forward_(analyst.cutoff_.get_token(), [this] { watch_.halt().request_stop(); }) {}

  double seconds() const { return seconds_; }
  std::stop_token stop() { return watch_.halt().get_token(); }

  // Lets the next search in.
  void End() {
    pass_.reset();
    if (watch_.halt().stop_requested() && caller_.is_gone()) {
      throw Unreachable("the call ended during its search");
    }
  }

 private:
  const Caller& caller_;
  Gate::Pass pass_;
  const double seconds_;
  Watchdog::Watch watch_;
  const std::stop_callback<std::function<void()>> forward_;
};

v1::Analysis Analyst::Analyse(const v1::AnalyseRequest& request, const Caller& caller,
                              const Report& report) {
  CheckCount("lines", request.lines(), kMaxLines);
  CheckLength("session", request.session(), kMaxPhraseBytes);
  const std::shared_ptr<const Variant> variant = games_.Find(request.game());
  const auto position = PositionAfter(*variant, request.position(), request.history());
  const AgentSpec agent = AgentFor(request.agent(), request.model_id(), *variant, caller);
  if (const Verdict verdict = position->Judge(); verdict.IsOver()) {
    return AnalysisOf(*position, {.white_value = WhiteValue(verdict.result)}, {});
  }
  Allowance allowance(*this, caller);
  const bool has_session = !request.session().empty();
  std::string key = fmt::format("{} {} {}\n{}", fmt::ptr(variant.get()), agent.model_id, agent.text,
                                request.session());
  std::unique_ptr<Searcher> searcher = has_session ? sessions_.Take(key) : nullptr;
  if (!searcher) searcher = std::make_unique<Searcher>(variant, agent);
  const auto search = [&](const Report& hear) {
    v1::Analysis analysis =
        Search(*searcher, agent, *position, request, allowance.seconds(), allowance.stop(), hear);
    allowance.End();
    return analysis;
  };
  v1::Analysis analysis = report ? Reporting(search, report) : search({});
  if (has_session && MayBeKept(agent, analysis)) {
    sessions_.Keep(std::move(key), std::move(searcher));
  }
  return analysis;
}

v1::ReviewResponse Analyst::Review(const v1::ReviewRequest& request, const Caller& caller) {
  const std::shared_ptr<const Variant> variant = games_.Find(request.game());
  const AgentSpec agent = AgentFor(request.agent(), request.model_id(), *variant, caller);
  const size_t plies = request.history_size();
  CheckCount("first_ply", request.first_ply(), plies);
  const size_t end = request.most_plies() == 0
                         ? plies
                         : std::min(plies, size_t{request.first_ply()} + request.most_plies());
  std::unique_ptr<Position> position;
  std::vector<Step> steps;
  PositionAfter(*variant, request.position(), request.history(),
                [&](size_t ply, const Position& before, Step step) {
                  if (ply == request.first_ply()) position = before.Clone();
                  if (ply >= request.first_ply() && ply < end) steps.push_back(step);
                });
  Allowance allowance(*this, caller);
  Appraiser appraiser(agent, request.seed(), allowance.stop());
  v1::ReviewResponse response;
  response.set_evaluator(agent.evaluator);
  for (const Step step : steps) {
    const PlyReview review = ReviewPly(appraiser, *position, step);
    if (appraiser.was_stopped()) break;
    *response.add_plies() = ToProto(review);
    position->Apply(step.action, step.outcome);
  }
  response.set_cut_short(std::cmp_less(response.plies_size(), steps.size()));
  allowance.End();
  return response;
}

AgentConfig Analyst::ConfigOf(const std::string& text, const Variant& variant) const {
  constexpr size_t kMostConfigs = 256;
  // Of the game, only its evaluators bear on what is allowed.
  std::string key = fmt::format("{}\n{}", fmt::join(variant.Heuristics(), " "), text);
  const std::lock_guard lock(configs_mutex_);
  if (const auto known = configs_.find(key); known != configs_.end()) return known->second;
  if (configs_.size() == kMostConfigs) configs_.clear();
  return configs_.emplace(std::move(key), ReadRequestAgent(text, variant, limits_)).first->second;
}

AgentSpec Analyst::AgentFor(const std::string& text, const std::string& model_id,
                            const Variant& variant, const Caller& caller) const {
  const AgentConfig agent = ConfigOf(text, variant);
  const SearchAgentConfig* search = agent.Search();
  if (search == nullptr) return MakeAgent(agent, variant);
  if (!model_id.empty() && !search->eval.empty()) {
    throw InputError("give model_id or the agent's eval, not both");
  }
  const ModelRegistry::Entry model =
      model_id.empty() ? models_.DefaultFor(variant, *search) : models_.Find(model_id);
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
