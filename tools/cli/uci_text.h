#pragma once

// The two UCI messages that carry numbers: `go` and `info`.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "alea/core/search/request.h"

namespace alea::cli {

struct Go {
  // Nothing if `go` named no limit, which leaves the agent its own.
  std::optional<Budget> budget;
  int depth = kMaxDepth;
  // The action is not to be sent before `stop`.
  bool infinite = false;
};

// `words` follow "go". `overhead` is the seconds that a move loses on its way. Throws `InputError`.
Go ParseGo(std::span<const std::string_view> words, Player mover, double overhead);

// An `info` line for each principal variation, with its newline.
std::string FormatInfo(const Position& position, const Decision& decision,
                       std::span<const Line> lines, double seconds);

}  // namespace alea::cli
