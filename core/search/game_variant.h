#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "alea/core/eval/evaluators.h"
#include "alea/core/eval/net_evaluator.h"
#include "alea/core/game/game_position.h"
#include "alea/core/game/variant.h"
#include "alea/core/search/mcts/mcts.h"
#include "alea/core/search/minimax/minimax.h"
#include "alea/core/search/search_agents.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

inline constexpr size_t kMaxPositionBytes = size_t{64} << 10;

template <Playable G, Evaluator<G> E>
std::unique_ptr<Agent> AgentWith(const G& game, E evaluator, const SearchConfig& config) {
  if (const auto* options = std::get_if<MinimaxOptions>(&config.algorithm)) {
    return std::make_unique<LocalAgent<G, Minimax<G, E>, E>>(std::move(evaluator), game, *options,
                                                             config.budget);
  }
  return std::make_unique<LocalAgent<G, Mcts<G>, E>>(std::move(evaluator), game,
                                                     std::get<MctsOptions>(config.algorithm),
                                                     config.budget, PolicyEvaluator<E, G>);
}

// For a `config` that has a queue or a net.
template <Playable G>
std::unique_ptr<Agent> NetAgent(const G& game, const SearchConfig& config) {
  if (config.queue == nullptr) return AgentWith(game, NetEvaluator<G>(game, config.net), config);
  return std::make_unique<BatchedMctsAgent<G>>(game, std::get<MctsOptions>(config.algorithm),
                                               config.budget, *config.queue);
}

// Makes a game type a `Variant`, and so gives it both searches, self-play, training and the
// service. `Own` are its hand-written evaluators: each has a `kName` and is built from the game.
template <Playable G, Evaluator<G>... Own>
class GameVariant : public Variant {
 public:
  explicit GameVariant(G game) : game_(std::move(game)) {}

  const G& game() const { return game_; }

  std::unique_ptr<Position> Start(Rng& rng) const override {
    return std::make_unique<GamePosition<G>>(game_, game_.Start(rng));
  }

  std::unique_ptr<Position> Parse(std::string_view text) const final {
    if (text.size() > kMaxPositionBytes) {
      throw InputError("the position {} is longer than the limit of {} KiB", Quoted(text),
                       kMaxPositionBytes >> 10);
    }
    return ParseWithinLimit(text);
  }

  const Encoding& encoding() const override { return game_.encoding(); }

  std::vector<AttackTable> AttackTables() const override {
    if constexpr (requires { game_.AttackTables(); }) return game_.AttackTables();
    return {};
  }

  std::vector<std::string_view> Heuristics() const override {
    return {Own::kName..., Rollout<G>::kName, Uniform<G>::kName};
  }

  std::unique_ptr<Agent> MakeAgent(const SearchConfig& config) const override {
    if (config.queue != nullptr || config.net) return NetAgent(game_, config);
    return AgentWithNamed<Own..., Rollout<G>, Uniform<G>>(config);
  }

 protected:
  virtual std::unique_ptr<Position> ParseWithinLimit(std::string_view text) const {
    return std::make_unique<GamePosition<G>>(game_, game_.ParseState(text));
  }

 private:
  template <typename First, typename... Rest>
  std::unique_ptr<Agent> AgentWithNamed(const SearchConfig& config) const {
    if (config.heuristic == First::kName) return AgentWith(game_, First(game_), config);
    if constexpr (sizeof...(Rest) > 0) {
      return AgentWithNamed<Rest...>(config);
    } else {
      throw InputError("{}", UnknownName("evaluator", config.heuristic, Heuristics()));
    }
  }

  G game_;
};

}  // namespace alea
