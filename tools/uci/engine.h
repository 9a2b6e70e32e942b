#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "alea/core/game/variant.h"
#include "alea/core/search/request.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/uci/options.h"

namespace alea::uci {

// What the command line chose.
struct EngineDefaults {
  cli::CommonFlags flags;
  std::optional<std::string> agent;
};

// A game and the agent that plays it, as the command line and the options have them.
class Engine {
 public:
  // Throws `InputError`.
  Engine(const EngineDefaults& defaults, EngineOptions options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Forgets what earlier searches found.
  void NewGame();
  // Names the evaluator in an `info string`, and searches. The game must not be over.
  Decision Decide(const Position& position, const Request& request, const std::stop_token& stop);

  const Variant& variant() const { return *variant_; }
  const EngineOptions& options() const { return options_; }
  int hash_mb() const { return hash_mb_; }
  int threads() const { return threads_; }

 private:
  struct Searcher {
    explicit Searcher(const AgentSpec& spec) : evaluator(spec.evaluator), agent(spec) {}

    std::string evaluator;
    SoloAgent agent;
  };

  // Applies `Hash` and `Threads` where they are set, and notes the figures that then hold.
  AgentConfig WithResources(const AgentConfig& config);

  const EngineOptions options_;
  const uint64_t seed_;
  int hash_mb_ = 1;
  int threads_ = 1;
  std::shared_ptr<const Variant> variant_;
  // The agents refer to it.
  Request request_;
  std::optional<Searcher> searcher_;
  // Only minimax can prove that there is no mate, so it stands in for any other agent at `go mate`.
  std::optional<Searcher> mate_solver_;
  Rng rng_;
};

}  // namespace alea::uci
