#pragma once

#include "alea/core/rules/settings.h"
#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// Reads the keys of a `uci` agent: a chess engine, which knows nothing of the dice. Making one
// starts the engine once, so that a wrong command or option is an `InputError` before any game is
// played.
std::shared_ptr<const AgentOptions> ReadUci(Settings& keys);

}  // namespace alea
