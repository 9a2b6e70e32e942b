#include "alea/core/games/chess/draw.h"

#include "alea/core/games/combat/picture.h"

namespace alea::chess {

std::string Draw(const State& state, bool colour) {
  return DrawBoard(8, 8, colour, [&](int file, int rank) {
    const Piece piece = state.squares[MakeSquare(file, rank)];
    return piece.empty() ? DrawnPiece() : DrawnPiece{piece.Letter(), piece.damage()};
  });
}

}  // namespace alea::chess
