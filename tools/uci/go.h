#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/core/search/search_config.h"

namespace alea::uci {

struct Go {
  // Nothing if `go` named no limit, which leaves the agent its own.
  std::optional<Budget> budget;
  int depth = kMaxDepth;
  // In moves; 0 for an ordinary search.
  int mate = 0;
  // The actions to choose among, as indices. Nothing stands for all of them.
  std::optional<std::vector<size_t>> actions;
  // The move is not to be sent before `stop`.
  bool infinite = false;
  // The clock does not run, and the move is not to be sent, before `ponderhit`.
  bool ponder = false;
  // The words that meant nothing here. The protocol has them skipped.
  std::vector<std::string> skipped;
};

// `words` follow "go". `overhead` is the seconds that a move loses on its way.
Go ParseGo(std::span<const std::string_view> words, const Position& position, double overhead);

}  // namespace alea::uci
