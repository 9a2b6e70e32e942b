#pragma once

// FEN's fields for castling and for en passant.

#include <string>
#include <string_view>

#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// The readers need the pieces and the side to move, and throw `InputError`.

// X-FEN or Shredder-FEN. A right that lacks its king or its partner is dropped.
void ParseCastling(const Rules& rules, std::string_view rights, State& state);
std::string FormatCastling(const Rules& rules, const State& state);

// The squares in alphabetical order, end to end. Where several pieces could have crossed one, the
// square of the piece that did follows it.
void ParseCrossings(const Rules& rules, std::string_view names, State& state);
std::string FormatCrossings(const Rules& rules, const State& state);

}  // namespace alea::fairy
