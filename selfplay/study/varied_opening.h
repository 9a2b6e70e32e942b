#pragma once

#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// The same agent, but its first few actions in a game are drawn from those that it values about as
// much as its own choice. Random opening moves would vary the games too, but would throw away the
// very lead that a study is to measure. An agent that gives no values plays as it always does.
AgentSpec WithVariedOpening(AgentSpec spec);

}  // namespace alea
