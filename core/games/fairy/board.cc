#include "alea/core/games/fairy/board.h"

#include <memory>
#include <numeric>

#include "alea/core/util/text.h"

namespace alea::fairy {

const BetweenTable& Betweens() {
  static const std::unique_ptr<const BetweenTable> table = [] {
    auto between = std::make_unique<BetweenTable>();
    for (Square from = 0; from < kMaxSquares; ++from) {
      for (Square to = 0; to < kMaxSquares; ++to) {
        const int steps = std::gcd(FileOf(to) - FileOf(from), RankOf(to) - RankOf(from));
        for (int i = 1; i < steps; ++i) (*between)[from][to] |= Bit(from + (to - from) / steps * i);
      }
    }
    return between;
  }();
  return *table;
}

Set Board::Relative(Player player, Set set) const {
  Set seen = 0;
  for (const Square square : Squares(set)) seen |= Bit(Relative(player, square));
  return seen;
}

Set Board::All() const {
  Set all = 0;
  for (int rank = 0; rank < ranks; ++rank) all |= Rank(Player::kWhite, rank);
  return all;
}

std::optional<Square> Board::ParseSquare(std::string_view name) const {
  if (name.size() < 2 || name.size() > 3 || name[1] == '0') return std::nullopt;
  const int file = name[0] - 'a';
  const int rank = ParseNumber<int>(name.substr(1)).value_or(0) - 1;
  return Contains(file, rank) ? std::optional(MakeSquare(file, rank)) : std::nullopt;
}

}  // namespace alea::fairy
