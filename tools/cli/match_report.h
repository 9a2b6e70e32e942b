#pragma once

// What the commands that measure strength have in common.

#include <optional>
#include <string>
#include <vector>

#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/match/match.h"
#include "alea/tools/cli/command.h"
#include "alea/tools/cli/json.h"

namespace alea::cli {

// --referee.
struct RefereeFlag {
  std::optional<std::string> spec;

  void Declare(Flags& flags);
  // Null if luck is not to be judged.
  std::unique_ptr<AgentSpec> Load(const Variant& variant,
                                  const std::vector<const AgentSpec*>& players) const;
};

// Reads the --agent that a run's models play with.
SearchAgentConfig ReadSearchForModels(const std::string& agent);

// Adds `name`, `name_low` and `name_high`.
void AddEstimate(const std::string& name, const Estimate& estimate, Json& json);
// The counts, the raw figures, and `adjusted`.
Json ScoreJson(const MatchScore& score);

// "61.3% (58.0% to 64.5%)" and "+80 (+56 to +104)".
std::string FormatShare(const Estimate& share);
std::string FormatElo(const Estimate& elo);

// Says on standard error how a `uci` agent came by its moves, and appends that to `engines`. Does
// nothing for any other agent.
void ReportEngine(const AgentSpec& agent, Json& engines);
// Warns if so many pairs were repeats that more games would tell little.
void WarnOfRepeats(const MatchScore& score);
void NoteInterruption(const std::string& folder);

}  // namespace alea::cli
