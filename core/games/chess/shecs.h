#pragma once

#include "alea/core/games/chess/setups.h"
#include "alea/core/rules/settings.h"

namespace alea::chess {

// The random armies of `shecs` and `shecs-nearest`.
StartSampler ReadShecs(Settings& settings);

}  // namespace alea::chess
