#include "alea/service/client/remote_agent.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "alea/core/dice/fresh_seed.h"
#include "alea/core/game/steps.h"
#include "alea/core/search/request.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/service/client/server_model.h"
#include "alea/service/rpc/request_agent.h"
#include "alea/service/server/game_catalog.h"
#include "alea/v1/analysis_service.pb.h"

namespace alea {
namespace {

using Steps = std::vector<std::string>;

// The steps by which any `action` in `from`, and then the other side's replies, led to `target`. An
// agent is shown only its own turns, so it has to look for them. It tries two replies in a row at
// most, which covers the games that have a rule about repetition.
std::optional<Steps> FindWay(const Position& from, std::optional<size_t> action,
                             const Position& target) {
  constexpr size_t kMostSteps = 3;
  constexpr int kMostPositions = 2000;
  std::deque<std::pair<std::unique_ptr<Position>, Steps>> open;
  OutcomeList outcomes;
  int left = kMostPositions;
  const auto reach = [&](const Position& position, size_t next_action, const Steps& so_far) {
    for (const Branch& branch : outcomes) {
      auto& [next, steps] = open.emplace_back(position.Clone(), so_far);
      steps.push_back(FormatStep(position, {next_action, branch.outcome}));
      next->Apply(next_action, branch.outcome);
      --left;
    }
  };
  if (action) {
    from.Outcomes(*action, outcomes);
    reach(from, *action, {});
  } else {
    open.emplace_back(from.Clone(), Steps());
  }
  const std::string text = target.Text();
  for (; !open.empty(); open.pop_front()) {
    const auto& [position, steps] = open.front();
    if (position->ToAct() == target.ToAct()) {
      if (position->Text() == text && !position->Actions().empty()) return steps;
    } else if (steps.size() < kMostSteps) {
      for (size_t reply = 0; reply < position->Actions().size() && left > 0; ++reply) {
        position->Outcomes(reply, outcomes);
        reach(*position, reply, steps);
      }
    }
  }
  return std::nullopt;
}

size_t IndexOf(const Position& position, const std::string& action) {
  const std::optional<size_t> index = position.FindAction(action);
  if (!index) throw Error("the server chose {}, which is not legal", Quoted(action));
  return *index;
}

float Checked(float value) {
  if (!(std::abs(value) <= 1.001f)) throw Error("the server sent a value that is out of range");
  return value;
}

void ReadDecision(const v1::Analysis& analysis, const Position& position, Decision& decision) {
  decision.action = IndexOf(position, analysis.best());
  decision.searched = !analysis.actions().empty();
  decision.white_value = Checked(analysis.white_value());
  decision.nodes = analysis.nodes();
  decision.depth = static_cast<int>(analysis.depth());
  if (decision.searched) decision.reports.resize(position.Actions().size());
  for (const v1::ActionAnalysis& action : analysis.actions()) {
    decision.reports[IndexOf(position, action.action())] = {
        Checked(action.policy()), action.visits(), action.has_white_value(),
        Checked(action.white_value())};
  }
  OutcomeList outcomes;
  position.Outcomes(decision.action, outcomes);
  if (std::cmp_equal(analysis.outcome_white_values_size(), outcomes.size())) {
    for (const float value : analysis.outcome_white_values()) {
      decision.outcome_white_values.push_back(Checked(value));
    }
  }
}

class RemoteAgent final : public SearchAgent {
 public:
  RemoteAgent(std::shared_ptr<const Client> client, v1::StreamAnalysisRequest request)
      : client_(std::move(client)), asked_(std::move(request)) {
    NewGame();
  }

  void NewGame() override {
    previous_.reset();
    asked_.set_session(fmt::format("{:016x}", FreshSeed()));
  }

  void Recall(const Position& start, std::string_view steps) override {
    asked_.set_position(start.Text());
    asked_.clear_history();
    for (const std::string_view step : Words(steps)) asked_.add_history(step);
    previous_ = start.Clone();
    PlaySteps(*previous_, steps);
    previous_action_.reset();
  }

  bool Decide(const Turn& turn, Decision& decision) override {
    Follow(turn.position);
    asked_.set_seed(turn.rng.Next());
    asked_.set_lines(request() == nullptr ? 1 : std::min<size_t>(request()->lines, kMaxLines));
    decision.Clear();
    decision.action = 0;
    const auto hear = [&](const v1::Analysis& analysis) {
      decision.Clear();
      ReadDecision(analysis, turn.position, decision);
      if (request() != nullptr && request()->on_lines) {
        request()->on_lines(decision, LinesOf(analysis, turn.position));
      }
    };
    Persist([&] { client_->Analyse(asked_, hear, turn.stop); }, turn.stop);
    previous_ = turn.position.Clone();
    previous_action_ = decision.action;
    return true;
  }

 private:
  // Extends the history up to `now`, so that the server sees repetitions coming, or begins anew.
  void Follow(const Position& now) {
    const std::string text = now.Text();
    const std::optional<Steps> way =
        previous_ ? FindWay(*previous_, previous_action_, now) : std::nullopt;
    if (way && asked_.history_size() + way->size() <= kMaxHistorySteps) {
      for (const std::string& step : *way) asked_.add_history(step);
    } else {
      asked_.set_position(text);
      asked_.clear_history();
    }
  }

  static std::vector<Line> LinesOf(const v1::Analysis& analysis, const Position& start) {
    std::vector<Line> lines;
    for (const v1::AnalysisLine& message : analysis.lines()) {
      Line line{Checked(message.white_value()), static_cast<int>(message.plies_to_end())};
      const std::unique_ptr<Position> position = start.Clone();
      for (const std::string& text : message.steps()) {
        if (position->Actions().empty()) break;
        line.steps.push_back(ParseStep(*position, text));
        position->Apply(line.steps.back().action, line.steps.back().outcome);
      }
      if (!line.steps.empty()) lines.push_back(std::move(line));
    }
    return lines;
  }

  const std::shared_ptr<const Client> client_;
  v1::StreamAnalysisRequest asked_;
  // Where it last decided, and how; or where `Recall` left off.
  std::unique_ptr<Position> previous_;
  std::optional<size_t> previous_action_;
};

// The server has no use for a book, and would refuse its name.
std::string WithoutBook(const RuleSet& rules) {
  std::string toml = rules.toml;
  const size_t line = toml.find("\nfile = ", toml.find("[setup]"));
  if (line == std::string::npos) return toml;
  return toml.replace(line, toml.find('\n', line + 1) - line,
                      fmt::format("\nfile = \"{}\"", kNoBook));
}

struct RemoteOptions final : AgentOptions {
  static std::shared_ptr<const AgentOptions> Read(Settings& keys) {
    const auto options = std::make_shared<RemoteOptions>();
    options->server = {keys.Text("server", ""), AsUtf8(keys.Text("model", ""))};
    if (options->server.address.empty()) {
      throw InputError("a remote agent needs its server: remote:server=HOST:PORT");
    }
    constexpr std::array<std::string_view, 4> kKinds = {"mcts", "minimax", "best", "random"};
    const std::string_view kind = kKinds[keys.Choice("kind", 0, kKinds)];
    if (kind == "random" || (!keys.Has("kind") && !HasRequestKeys(keys))) {
      options->agent = AgentConfig::Parse(kind == "random" ? kind : kDefaultRequestAgent);
    } else {
      const auto search = kind == "mcts"   ? ReadMcts(keys)
                          : kind == "best" ? ReadBest(keys)
                                           : ReadMinimax(keys);
      options->agent = AgentConfig(static_cast<const SearchAgentConfig&>(*search));
    }
    return options;
  }

  AgentSpec Make(const Variant& variant, const AgentContext& /*context*/) const override {
    const AgentServer reached(server.address);
    AgentSpec spec{.model_id = server.model_id};
    if (const SearchAgentConfig* search = agent.Search()) {
      // Naming the model keeps a series with it while the server moves on.
      const std::optional<size_t> best = search->DefaultModel(reached.models, variant);
      if (spec.model_id.empty() && best) spec.model_id = reached.models[*best].id;
      spec.evaluator = spec.model_id.empty() ? search->Heuristic(variant) : NetName(spec.model_id);
    }
    v1::StreamAnalysisRequest request;
    request.mutable_game()->set_toml(WithoutBook(variant.rules()));
    request.set_agent(agent.Text());
    request.set_model_id(spec.model_id);
    spec.make = [client = reached.client, request](LeafQueue*) {
      return std::make_unique<RemoteAgent>(client, request);
    };
    return spec;
  }

  bool Searches() const override { return agent.options().Searches(); }
  std::optional<Server> RemoteServer() const override { return server; }

  std::optional<AgentConfig> WithScaledBudget(double factor) const override {
    const std::optional<AgentConfig> scaled = agent.options().WithScaledBudget(factor);
    if (!scaled) return std::nullopt;
    std::string keys = scaled->Text();
    keys[keys.find(':')] = ',';
    if (!server.model_id.empty()) keys += ",model=" + KeyValue(server.model_id);
    return AgentConfig::Parse(fmt::format("remote:server={},kind={}", server.address, keys));
  }

  Server server;
  // What the server is to run.
  AgentConfig agent;
};

}  // namespace

void RegisterRemoteAgent() { RegisterAgentKind({"remote", RemoteOptions::Read}); }

}  // namespace alea
