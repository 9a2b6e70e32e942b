#include "alea/core/games/combat/picture.h"

#include <array>
#include <cctype>
#include <utility>

#include <fmt/format.h>

namespace alea {

std::string SymbolOf(std::string_view name, char letter) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kFigurines = {
      {{"pawn", "♟"},
       {"knight", "♞"},
       {"bishop", "♝"},
       {"rook", "♜"},
       {"queen", "♛"},
       {"king", "♚"}}};
  for (const auto& [piece, figurine] : kFigurines) {
    if (name == piece) return std::string(figurine);
  }
  return {static_cast<char>(std::toupper(static_cast<unsigned char>(letter)))};
}

std::string DrawBoard(int files, int ranks, bool colour,
                      const std::function<DrawnPiece(int file, int rank)>& piece_at) {
  const int margin = ranks < 10 ? 1 : 2;
  std::string picture;
  for (int rank = ranks - 1; rank >= 0; --rank) {
    picture += fmt::format("{:{}} ", rank + 1, margin);
    for (int file = 0; file < files; ++file) {
      const DrawnPiece piece = piece_at(file, rank);
      const char letter = piece.letter != 0 ? piece.letter : colour ? ' ' : '.';
      const std::string damage = piece.damage > 0 ? fmt::format("{:x}", piece.damage) : " ";
      if (colour) {
        picture += fmt::format("\x1b[1;48;5;{};38;5;{}m {}\x1b[38;5;124m{}\x1b[0m",
                               (file + rank) % 2 == 1 ? 180 : 137, piece.letter < 'a' ? 231 : 16,
                               letter, damage);
      } else {
        picture += fmt::format(" {}{}", letter, damage);
      }
    }
    if (picture.ends_with(' ')) picture.pop_back();
    picture += '\n';
  }
  picture.append(margin, ' ');
  for (int file = 0; file < files; ++file) picture += fmt::format("  {:c}", 'a' + file);
  return picture + '\n';
}

}  // namespace alea
