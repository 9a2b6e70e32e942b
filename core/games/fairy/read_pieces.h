#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "alea/core/games/fairy/spec.h"
#include "alea/core/rules/settings.h"

namespace alea::fairy {

// The moves of the usual six, in the order of `chess::PieceType`.
inline constexpr std::array<std::string_view, 6> kUsualMoves = {"mfWcfFimfnD", "N", "B",
                                                                "R",           "Q", "K"};

// Reads the keys under `pieces`. The usual six come first, but only those that the game has a use
// for: in `placement`, as a promotion, or in a key. Throws `InputError`.
std::vector<PieceSpec> ReadPieces(std::string_view placement, Settings& settings);

// The place of a name among the usual six, or 6.
int UsualType(std::string_view name);

}  // namespace alea::fairy
