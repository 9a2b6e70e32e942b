#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>

#include "alea/core/search/search_config.h"
#include "alea/selfplay/agents/agent_config.h"
#include "alea/selfplay/agents/strength.h"

namespace alea {

// A `minimax`, `mcts` or `best` agent.
struct SearchAgentConfig final : AgentOptions {
  SearchAgentConfig() = default;
  SearchAgentConfig(std::variant<MinimaxOptions, MctsOptions> algorithm, Budget budget)
      : search{algorithm, budget} {}

  // Its algorithm and budget. The evaluator comes of the three below.
  SearchConfig search;
  // A hand-written evaluator, "builtin", a model, a run or a server. Empty for the default.
  std::string eval;
  // Allows a model that learned another combat rule.
  bool transfer = false;
  // Where a net that needs libtorch runs. Empty to leave that open.
  std::string device;
  // The keys of the constants that it sets itself. The others are its model's, where that has any.
  std::set<std::string, std::less<>> given;
  int strength = kFullStrength;
  // It is `best`, and its algorithm stands in until its model is known.
  bool picks_search = false;

  // False, with nothing changed, if its search has no such constant.
  bool SetConstant(std::string_view key, float value);
  // The same agent with its search picked and its model's constants filled in. `net` may be null.
  SearchAgentConfig For(const Net* net, const Variant& variant) const;
  // The same budget and evaluator with this kind of search, set up for its strongest play.
  SearchAgentConfig WithSearch(std::string_view kind) const;
  std::string_view Kind() const;

  const MctsOptions* mcts() const { return std::get_if<MctsOptions>(&search.algorithm); }
  // As `AgentConfig::Parse` reads it, without the keys that have their defaults.
  std::string Text() const;

  // The model file or run's folder that `eval` names, if it names one that exists. The name of one
  // of the game's evaluators wins over a file that happens to have it.
  std::optional<std::filesystem::path> ModelPath(const Variant& variant) const;
  // Which of `models` it takes for want of an `eval`; see `alea::DefaultModel`.
  std::optional<size_t> DefaultModel(std::span<const ModelInfo> models,
                                     const Variant& variant) const;
  // What evaluates where no model does.
  std::string Heuristic(const Variant& variant) const;

  AgentSpec Make(const Variant& variant, const AgentContext& context) const override;
  bool Searches() const override { return true; }
  std::optional<Server> RemoteServer() const override;
  std::optional<AgentConfig> WithScaledBudget(double factor) const override;
};

std::shared_ptr<const AgentOptions> ReadMinimax(Settings& keys);
std::shared_ptr<const AgentOptions> ReadMcts(Settings& keys);
std::shared_ptr<const AgentOptions> ReadBest(Settings& keys);

// The same agent, but a minimax also values the outcomes of its rolls, as training needs.
AgentConfig WithLuck(const AgentConfig& config);

// A fixed opponent for any game: plain minimax on material, or else on the game's best evaluator.
AgentConfig TextbookAgent(const Variant& variant, int depth);

}  // namespace alea
