#include "alea/tools/uci/engine.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "alea/core/game/board_view.h"
#include "alea/core/rules/family.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/analysis.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/tools/uci/messages.h"

namespace alea::uci {
namespace {

constexpr const char* kDefaultAgent = "best:ms=1000";

// `asked` is the agent's spec, if there is one.
std::shared_ptr<const Variant> LoadEngineGame(cli::CommonFlags flags,
                                              const std::optional<std::string>& asked) {
  const bool has_model = asked && ModelPathOf(*asked, *LoadVariant("chess"));
  if (!flags.game && !has_model) flags.game = "chess";
  return flags.LoadGame({asked.value_or(kDefaultAgent)});
}

AgentConfig MateSolver(const Variant& variant) {
  SearchAgentConfig config(MinimaxOptions(), {.seconds = 1});
  if (variant.As<BoardView>() != nullptr) config.eval = "classic";
  return AgentConfig(config);
}

// The textbook search does not count the plies to a mate.
bool SolvesMates(const AgentConfig& config) {
  const SearchAgentConfig* search = config.Search();
  const auto* minimax = search ? std::get_if<MinimaxOptions>(&search->search.algorithm) : nullptr;
  return minimax != nullptr && !search->picks_search && !minimax->plain && minimax->prune;
}

}  // namespace

Engine::Engine(const EngineDefaults& defaults, EngineOptions options)
    : options_(std::move(options)), seed_(defaults.flags.seed) {
  const std::optional<std::string> asked = options_.agent ? options_.agent : defaults.agent;
  if (asked && KindOf(*asked) == "remote") {
    throw InputError("a remote agent cannot follow UCI's clock; use eval=grpc://HOST:PORT");
  }
  cli::CommonFlags flags = defaults.flags;
  if (options_.game) flags.game = options_.game;
  variant_ = LoadEngineGame(flags, asked);
  // A game such as capablanca+riisfeldt is that variant already.
  const auto* view = variant_->As<EngineView>();
  if (options_.variant && !options_.game &&
      (view == nullptr || view->VariantName() != *options_.variant)) {
    const bool is_from_file = options_.variant_file && PresetNamed(*options_.variant) == nullptr;
    flags.game = is_from_file ? fmt::format("{}:{}", *options_.variant_file, *options_.variant)
                              : *options_.variant;
    variant_ = flags.LoadGame();
  }

  const auto load = [&](const AgentConfig& config) {
    return WithRequest(cli::LoadAgent(WithResources(config), *variant_), request_);
  };
  const AgentConfig config = AgentConfig::Parse(asked.value_or(kDefaultAgent));
  if (!SolvesMates(config)) mate_solver_.emplace(load(MateSolver(*variant_)));
  searcher_.emplace(load(config));
  NewGame();
}

AgentConfig Engine::WithResources(const AgentConfig& config) {
  if (config.Search() == nullptr) return config;
  SearchAgentConfig changed = *config.Search();
  const auto set_memory = [&](auto& algorithm) {
    hash_mb_ = options_.hash_mb.value_or(static_cast<int>(algorithm.memory_bytes >> 20));
    algorithm.memory_bytes = static_cast<size_t>(hash_mb_) << 20;
  };
  std::visit(set_memory, changed.search.algorithm);
  if (auto* minimax = std::get_if<MinimaxOptions>(&changed.search.algorithm)) {
    threads_ = minimax->threads = options_.threads.value_or(minimax->threads);
  }
  return AgentConfig(changed);
}

void Engine::NewGame() {
  searcher_->agent.NewGame();
  if (mate_solver_) mate_solver_->agent.NewGame();
  rng_ = Rng::For(seed_, 0, Stream::kWhiteSearch);
}

Decision Engine::Decide(const Position& position, const Request& request,
                        const std::stop_token& stop) {
  request_ = request;
  Searcher& searcher = request.mate > 0 && mate_solver_ ? *mate_solver_ : *searcher_;
  if (!searcher.evaluator.empty()) SendNote("evaluator " + searcher.evaluator);
  Decision decision;
  searcher.agent.Decide({position, rng_, stop}, decision);
  // An agent that does not search hears nothing of the request.
  if (!request.actions.empty() && std::ranges::count(request.actions, decision.action) == 0) {
    decision.Clear();
    decision.action = request.actions[rng_.Below(request.actions.size())];
  }
  return decision;
}

}  // namespace alea::uci
