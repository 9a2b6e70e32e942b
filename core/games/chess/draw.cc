#include "alea/core/games/chess/draw.h"

#include <fmt/format.h>

namespace alea::chess {

std::string Draw(const State& state, bool colour) {
  std::string picture;
  for (int rank = 7; rank >= 0; --rank) {
    picture += fmt::format("{} ", rank + 1);
    for (int file = 0; file < 8; ++file) {
      const Square square = MakeSquare(file, rank);
      const Piece piece = state.squares[square];
      const char letter = !piece.empty() ? piece.Letter() : colour ? ' ' : '.';
      const std::string damage = piece.damage() > 0 ? fmt::format("{:x}", piece.damage()) : " ";
      if (colour) {
        picture += fmt::format("\x1b[1;48;5;{};38;5;{}m {}\x1b[38;5;124m{}\x1b[0m",
                               Has(kLightSquares, square) ? 180 : 137,
                               piece.owner() == Player::kWhite ? 231 : 16, letter, damage);
      } else {
        picture += fmt::format(" {}{}", letter, damage);
      }
    }
    if (picture.ends_with(' ')) picture.pop_back();
    picture += '\n';
  }
  return picture + "   a  b  c  d  e  f  g  h\n";
}

}  // namespace alea::chess
