#pragma once

#include <string_view>

#include "alea/core/games/chess/chess_game.h"
#include "alea/core/util/portable_math.h"

namespace alea::chess {

// tanh(lead / 10), where the lead is in Riisfeldt's points and each piece counts for the share of
// its health that is left.
class Material {
 public:
  static constexpr std::string_view kName = "material";

  explicit Material(const ChessGame& game) : rules_(game.rules()) {}

  float WhiteValue(const State& state) const {
    int points = 0;
    for (const PieceType type : kPieceTypes) {
      points += kPoints[type] *
                (Count(state.Of(Player::kWhite, type)) - Count(state.Of(Player::kBlack, type)));
    }
    auto lead = static_cast<float>(points);
    for (const Square square : Squares(rules_.HasHealth() ? state.Occupied() : 0)) {
      const Piece piece = state.squares[square];
      if (piece.damage() == 0) continue;
      const float lost = static_cast<float>(kPoints[piece.type()] * piece.damage()) /
                         static_cast<float>(rules_.HealthLeft(piece) + piece.damage());
      lead -= ValueFor(piece.owner(), lost);
    }
    return Tanh(lead / 10);
  }

 private:
  const Rules& rules_;
};

}  // namespace alea::chess
