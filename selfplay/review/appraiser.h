#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "alea/core/search/request.h"
#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// An action with a value for each of its outcomes.
struct Appraisal {
  size_t action = 0;
  // In the order of `Position::Outcomes`.
  std::vector<float> outcome_white_values;
  // Their mean, by the odds.
  float white_value = 0;
};

// Values actions by searching what follows each of their outcomes. Every search starts afresh from
// one seed, so no value depends on what was asked before, or on what was really rolled.
class Appraiser {
 public:
  // In seconds.
  static constexpr double kNoHurry = 1e9;

  // Throws `InputError` unless `agent` is a search in this process. It has its full strength.
  Appraiser(const AgentSpec& agent, uint64_t seed, std::stop_token stop);
  Appraiser(const Appraiser&) = delete;
  Appraiser& operator=(const Appraiser&) = delete;

  // With the agent's whole budget. The game must not be over.
  const Decision& Search(const Position& position);
  // Each outcome gets this share of the budget, and no more than `most_seconds`.
  Appraisal Appraise(const Position& position, size_t action, double share,
                     double most_seconds = kNoHurry);
  // Every attack that can go several ways. Together they get a quarter of the budget.
  std::vector<Appraisal> Attacks(const Position& position, double most_seconds = kNoHurry);

  // The values are then worth little.
  bool was_stopped() const { return stop_.stop_requested(); }

 private:
  const SearchConfig search_;
  const bool whole_run_;
  const uint64_t seed_;
  const std::stop_token stop_;
  Request request_;
  SoloAgent agent_;
  Decision decision_;
};

}  // namespace alea
