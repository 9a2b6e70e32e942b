#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// The first agent's results.
struct MatchScore {
  int64_t wins = 0;
  int64_t draws = 0;
  int64_t losses = 0;
  // The share of the points, with its 95% interval.
  double score = 0.5;
  double low = 0;
  double high = 1;

  int64_t games() const { return wins + draws + losses; }
};

// The rating difference that gives this score.
double EloOf(double score);

struct Match {
  const Variant& variant;
  const AgentSpec& first;
  const AgentSpec& second;
  uint64_t games = 0;
  uint64_t seed = 0;
  int threads = 1;
};

// Plays each start twice, with the sides changed. `progress` gets the score after each game.
MatchScore PlayMatch(const Match& match, const std::stop_token& stop,
                     const std::function<void(const MatchScore&)>& progress = {});

}  // namespace alea
