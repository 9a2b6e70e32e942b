#pragma once

#include <string_view>

#include "alea/core/board/board_game.h"

namespace alea::board {

// A hand-written evaluation: material, placement, mobility, pawn structure, threats and the safety
// of the kings, blended between middlegame and endgame by the pieces that are left.
class Classic {
 public:
  static constexpr std::string_view kName = "classic";

  explicit Classic(const BoardGame& game) : rules_(game.rules()) {}

  float WhiteValue(const State& state) const;

 private:
  const Rules& rules_;
};

}  // namespace alea::board
