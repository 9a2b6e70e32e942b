#pragma once

// Fitting an agent's constants by playing it against itself.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/match/match.h"
#include "alea/selfplay/tune/search_space.h"

namespace alea {

struct Tuning {
  const Variant& variant;
  // A `minimax`, `mcts` or `best`. For the last, a match first chooses between the other two.
  const AgentSpec& agent;
  // As `SearchSpace` reads them.
  std::vector<std::string> vary;
  // Of the search for constants, and of each match.
  uint64_t games = 0;
  uint64_t match_games = 0;
  uint64_t seed = 0;
  int threads = 1;
  // As in `Contest`.
  const AgentSpec* referee = nullptr;
  // If set, it keeps its progress here, and goes on from there.
  std::filesystem::path folder;
};

struct Tuned {
  struct Change {
    SearchSpace::Range range;
    double before = 0;
    double after = 0;
  };

  // Of MCTS against minimax, if `best` had the choice.
  std::optional<MatchScore> choice;
  SearchAgentConfig before;
  SearchAgentConfig after;
  std::vector<Change> changes;
  // Of `after` against `before`, on games that the search never saw.
  MatchScore confirmation;

  bool IsConfirmed() const { return confirmation.luck.adjusted.low > 0.5; }
  // The new constants, unless they lost.
  const SearchAgentConfig& Winner() const {
    return confirmation.luck.adjusted.value > 0.5 ? after : before;
  }
};

// `progress` hears what is going on, and the share of that which is done. Returns nothing on
// `stop`. Throws `InputError`, also if the folder is in use or holds another tuning.
std::optional<Tuned> Tune(const Tuning& tuning, const std::stop_token& stop,
                          const std::function<void(std::string_view, double)>& progress);

// The same weights under a new id, carrying the winner's constants and any choice of search.
Model WithTuning(Model model, const Tuned& tuned);

}  // namespace alea
