#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/study/findings.h"

namespace alea {

inline constexpr uint64_t kMinStudyGames = 20;

// The study of one variant.
struct Study {
  const Variant& variant;
  const AgentSpec& white;
  const AgentSpec& black;
  // White with twice the search. Null if that cannot be had.
  const AgentSpec* doubled = nullptr;
  const AgentSpec* referee = nullptr;
  // Of White against Black, rounded up to whole starts. The other parts add 60% at most,
  // but for their least sizes.
  uint64_t games = kMinStudyGames;
  uint64_t seed = 0;
  int threads = 1;
  // If set, the games are kept under it, as for a `Contest`.
  std::filesystem::path folder;
};

// Nothing if interrupted. `progress` gets the share that is done.
std::optional<Findings> RunStudy(const Study& study, const std::stop_token& stop,
                                 const std::function<void(double done)>& progress);

}  // namespace alea
