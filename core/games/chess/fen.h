#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

// Reads FEN, X-FEN, Shredder-FEN or EPD, followed by `damage=` and `phase=` where they apply.
// Castling rights that cannot exist are dropped.
// Throws `InputError` for a position that is malformed, or impossible under `rules`.
State ParseFen(const Rules& rules, std::string_view text);

// X-FEN, followed by `damage=` and `phase=` where they apply.
std::string FormatFen(const State& state);

std::optional<Square> ParseSquare(std::string_view name);

}  // namespace alea::chess
