#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace alea {

struct DrawnPiece {
  // As in FEN, or 0 for an empty square.
  char letter = 0;
  int damage = 0;
};

// The figurine of a piece of chess, and for any other its letter as a capital.
std::string SymbolOf(std::string_view name, char letter);

// A board for a terminal, with escape codes only if `colour`. Files and ranks count from 0.
std::string DrawBoard(int files, int ranks, bool colour,
                      const std::function<DrawnPiece(int file, int rank)>& piece_at);

}  // namespace alea
