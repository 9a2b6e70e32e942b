#pragma once

#include "alea/core/games/chess/setups.h"

namespace alea::chess {

// Starts drawn with replacement from the file that `setup.file` names. Stored rules do not open
// it; their sampler throws `InputError`.
StartSampler ReadBook(const Rules& rules, const VariantRequest& request);

}  // namespace alea::chess
