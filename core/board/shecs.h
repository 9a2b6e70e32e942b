#pragma once

#include "alea/core/board/setups.h"
#include "alea/core/rules/settings.h"

namespace alea::board {

// The random armies of `shecs` and `shecs-nearest`.
StartSampler ReadShecs(Settings& settings);

}  // namespace alea::board
