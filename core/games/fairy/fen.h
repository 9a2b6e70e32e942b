#pragma once

#include <array>
#include <string>
#include <string_view>

#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

inline constexpr int kMaxCounter = 1'000'000;
inline constexpr std::array<std::string_view, 4> kPhaseNames = {"", "transpose", "choose", "swap"};

// The size of the board of a FEN's first field. Throws `InputError`.
Board BoardOf(std::string_view placement);

// FEN as Fairy-Stockfish and Dice Chess programs write it; see docs/variants.md. All but the board
// may be left out. Throws `InputError`.
State ParseFen(const Rules& rules, std::string_view text);
std::string FormatFen(const Rules& rules, const State& state);

// In the order of the types, in upper case.
std::string FormatDice(const Rules& rules, Dice dice);

}  // namespace alea::fairy
