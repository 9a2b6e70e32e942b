#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "alea/core/util/lines.h"
#include "alea/selfplay/agents/agent_spec.h"

namespace alea::cli {

// One game of a person against an agent.
struct TerminalGame {
  const Variant& variant;
  const AgentSpec& opponent;
  // If set, it plays in the person's place, and nothing is shown.
  const AgentSpec* stand_in = nullptr;
  Player side = Player::kWhite;
  uint64_t seed = 0;
  uint64_t index = 0;
  // It outlasts the game, since it may have read ahead into the next.
  LineReader& keyboard;
  std::function<void(std::string_view text)> show;
  bool colour = false;
};

// Nothing if the person quits, or the input ends.
std::optional<Verdict> PlayInTerminal(const TerminalGame& game);

}  // namespace alea::cli
