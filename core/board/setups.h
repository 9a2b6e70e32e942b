#pragma once

#include <functional>

#include "alea/core/board/rules.h"
#include "alea/core/board/state.h"
#include "alea/core/dice/rng.h"
#include "alea/core/rules/family.h"

namespace alea::board {

// Draws a start. Thread-safe.
using StartSampler = std::function<State(const Rules&, Rng&)>;

// Reads the keys under `setup`.
StartSampler ReadSetup(const Rules& rules, const VariantRequest& request);

}  // namespace alea::board
