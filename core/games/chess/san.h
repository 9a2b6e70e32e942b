#pragma once

// Standard algebraic notation.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess {

// For a move among `legal`, without the sign of check or mate, which depends on the outcome.
std::string FormatSan(const State& state, std::span<const Action> legal, Action move);

// The one move among `legal` that `text` fits, if there is exactly one. It takes what people write:
// any letter case, "0-0", "e8Q", "e8(Q)", "Ng1-f3", "ed5", "e:d5", "exd6ep", "♘f3", and marks such
// as "+" and "!?".
std::optional<Action> ParseSan(const State& state, std::span<const Action> legal,
                               std::string_view text);

// `text` in ASCII, without the marks that may follow a move.
std::string PlainSan(std::string_view text);

}  // namespace alea::chess
