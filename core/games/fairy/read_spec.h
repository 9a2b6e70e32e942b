#pragma once

#include <string>

#include "alea/core/games/fairy/spec.h"
#include "alea/core/rules/settings.h"

namespace alea::fairy {

// Reads the keys under `pieces`, `pawns`, `castling`, `goal`, `moves` and `turn`, for the board of
// `start`. `first_rank_pawns` says that the setup puts pawns there. Throws `InputError`.
Spec ReadSpec(const std::string& start, bool first_rank_pawns, Settings& settings);

}  // namespace alea::fairy
