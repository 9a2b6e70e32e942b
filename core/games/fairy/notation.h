#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/games/fairy/action.h"
#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// The second square of its text. For castling that is where the king lands, or else its partner.
Square WrittenTarget(const Rules& rules, const State& state, Action action);

// UCI, `swap:a1c1`, `roll`, `pass`, `keep` or `exchange`.
std::string FormatAction(const Rules& rules, const State& state, Action action);

// Standard algebraic notation, without the sign of check. `move` must have squares and be no swap.
std::string FormatSan(const Rules& rules, const State& state, std::span<const Action> legal,
                      Action move);

// The action that `text` is UCI or SAN for. Castling has two spellings in UCI, and a pass may be a
// move from a square to itself.
std::optional<Action> ParseAction(const Rules& rules, const State& state, std::string_view text);

// A picture for a terminal, with escape codes only if `colour`.
std::string Draw(const Rules& rules, const State& state, bool colour);
// What a picture says beside the board.
std::vector<std::string> Notes(const Rules& rules, const State& state);

}  // namespace alea::fairy
