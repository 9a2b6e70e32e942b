#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/match/luck.h"
#include "alea/selfplay/match/sprt.h"

namespace alea {

// The first agent's results, over whole pairs.
struct MatchScore {
  int64_t wins = 0;
  int64_t draws = 0;
  int64_t losses = 0;
  // The share of the points.
  double score = 0.5;
  std::optional<Sprt> sprt;

  // The rest is filled in when the match ends. First the score's 95% interval.
  double low = 0;
  double high = 1;
  Adjustment luck;
  // The share of the decisive games that it lost.
  Share decisive_losses;
  // Pairs whose games both repeat earlier ones, and so tell nothing new.
  int64_t repeated_pairs = 0;
  bool interrupted = false;

  int64_t games() const { return wins + draws + losses; }
};

struct Match {
  const Variant& variant;
  const AgentSpec& first;
  const AgentSpec& second;
  // Rounded up to whole pairs.
  uint64_t games = 0;
  uint64_t seed = 0;
  int threads = 1;
  // As in `Contest`.
  const AgentSpec* referee = nullptr;
  std::filesystem::path folder;
  // Ends the match once it accepts a hypothesis, or the games do nothing but repeat.
  std::optional<Sprt> sprt;
};

// Plays each start twice, with the sides changed. `progress` gets the score after each pair.
MatchScore PlayMatch(const Match& match, const std::stop_token& stop,
                     const std::function<void(const MatchScore&)>& progress = {});

}  // namespace alea
