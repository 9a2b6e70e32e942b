#pragma once

// Actions as text.

#include <optional>
#include <string>
#include <string_view>

#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

// UCI, "swap:a1c1", "keep", "exchange" or "pass". Castling is king-takes-rook, but "e1g1" in the
// `standard` setup.
std::string FormatAction(const Rules& rules, Action action);

// The legal action that `text` gives as SAN, or as either form of castling or of a swap.
std::optional<Action> ParseOtherSpelling(const Rules& rules, const State& state,
                                         std::string_view text);

}  // namespace alea::chess
