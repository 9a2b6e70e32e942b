#include "alea/core/games/chess/state.h"

namespace alea::chess {

constinit const PieceKeys kPieceKeys = [] {
  PieceKeys keys{};
  Rng rng(960);
  for (auto& row : keys) {
    for (uint64_t& key : row) key = rng.Next();
  }
  return keys;
}();

}  // namespace alea::chess
