#pragma once

#include <functional>

#include "alea/core/dice/rng.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"
#include "alea/core/rules/family.h"

namespace alea::chess {

// Draws a start. Thread-safe.
using StartSampler = std::function<State(const Rules&, Rng&)>;

// Reads the keys under `setup`.
StartSampler ReadSetup(const Rules& rules, const VariantRequest& request);

}  // namespace alea::chess
