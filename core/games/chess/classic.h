#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "alea/core/games/chess/chess_game.h"

namespace alea::chess {

// A hand-written evaluation: material, placement, mobility, pawn structure, threats and the safety
// of the kings, blended between middlegame and endgame by the pieces that are left.
class Classic {
 public:
  static constexpr std::string_view kName = "classic";

  explicit Classic(const ChessGame& game) : rules_(game.rules()) {}

  // What depends on the pawns alone.
  struct PawnTerms {
    std::array<Bitboard, 2> pawns;
    Bitboard passed;
    int64_t white_worth;
  };
  static constexpr int kPawnTableBits = 9;
  using PawnTable = std::array<PawnTerms, size_t{1} << kPawnTableBits>;

  float WhiteValue(const State& state) const;

 private:
  const Rules& rules_;
  // Of the structures met lately, by a hash of the pawns.
  mutable PawnTable pawn_terms_{};
};

}  // namespace alea::chess
