#pragma once

#include "alea/core/board/setups.h"

namespace alea::board {

// Starts drawn with replacement from the file that `setup.file` names. Stored rules do not open
// it; their sampler throws `InputError`.
StartSampler ReadBook(const Rules& rules, const VariantRequest& request);

}  // namespace alea::board
