#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/training/report/run_summary.h"

namespace alea {

struct RatingOptions {
  // Plays every model.
  SearchAgentConfig search;
  // It is rated 0.
  AgentConfig opponent;
  // Of each match.
  uint64_t games = 0;
  uint64_t seed = 0;
  int threads = 1;
  AgentContext context;
};

// Rates the models of runs with the same rules on one scale. A score against a fixed opponent soon
// says no more than "100%", so each model also plays the one before it, and the model of the
// previous run that is nearest in games. Returns the games played; on `stop`, nothing is rated.
// `progress` gets the share of the matches that is done.
int64_t RateModels(std::span<RunSummary> runs, const RatingOptions& options,
                   const std::stop_token& stop, const std::function<void(double)>& progress);

}  // namespace alea
