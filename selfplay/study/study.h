#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/study/findings.h"

namespace alea {

inline constexpr uint64_t kMinStudyGames = 20;

// The study of one variant.
struct Study {
  const Variant& variant;
  const AgentSpec& white;
  const AgentSpec& black;
  const AgentSpec* referee = nullptr;
  // Of White against Black, rounded up to whole starts.
  uint64_t games = kMinStudyGames;
  uint64_t seed = 0;
  int threads = 1;
  // If set, the games are kept under it, as for a `Contest`.
  std::filesystem::path folder;
  // For loading the same agents with other budgets, and for other rules.
  AgentContext context;
  // If set, only the games that these need are played, and at one strength.
  std::optional<std::vector<Topic>> topics;

  // In a run: how many seeds each piece of content is tried on, and if not all, which pieces.
  uint64_t trial_runs = 0;
  std::vector<std::string> trial_names;
};

// Nothing if interrupted. `progress` gets the share that is done.
std::optional<Findings> RunStudy(const Study& study, const std::stop_token& stop,
                                 const std::function<void(double done)>& progress);

}  // namespace alea
