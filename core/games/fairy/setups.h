#pragma once

#include <functional>

#include "alea/core/dice/rng.h"
#include "alea/core/games/fairy/rules.h"
#include "alea/core/rules/family.h"

namespace alea::fairy {

using StartSampler = std::function<State(const Rules&, Rng&)>;

// Reads the keys under `setup`. The setup shuffles or redraws the pieces of `start`, and never
// gives a game that is over. Throws `InputError`.
StartSampler ReadSetup(const Rules& rules, const State& start, const VariantRequest& request);

}  // namespace alea::fairy
