#pragma once

#include <cstdio>
#include <optional>

#include "alea/selfplay/agents/agent_spec.h"

namespace alea::cli {

// One game of a person, who types on standard input, against an agent.
struct TerminalGame {
  const Variant& variant;
  const AgentSpec& opponent;
  // If set, it plays in the person's place, and nothing is shown.
  const AgentSpec* stand_in = nullptr;
  Player side = Player::kWhite;
  uint64_t seed = 0;
  uint64_t index = 0;
  std::FILE* screen = stdout;
  bool colour = false;
};

// Nothing if the person quits, or the input ends.
std::optional<Verdict> PlayInTerminal(const TerminalGame& game);

}  // namespace alea::cli
