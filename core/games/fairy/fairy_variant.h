#pragma once

#include <memory>
#include <string>

#include "alea/core/game/variant.h"
#include "alea/core/games/fairy/setups.h"

namespace alea::fairy {

// `start` is the position of `board.start`, and `uci_name` what engines call the game, if anything.
std::unique_ptr<Variant> MakeVariant(Rules rules, StartSampler starts, const std::string& start,
                                     const std::string& uci_name);

}  // namespace alea::fairy
