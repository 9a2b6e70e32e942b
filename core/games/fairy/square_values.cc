#include "alea/core/games/fairy/square_values.h"

#include <algorithm>

#include "alea/core/games/fairy/tactics.h"

namespace alea::fairy {
namespace {

// `value` on the zone, and `keep` percent of that for each move that the piece is away from it.
void AddApproach(const Rules& rules, Man man, Set zone, int value, int keep,
                 std::array<int, kMaxSquares>& values) {
  const Pattern& moves = rules.men[man].Quiet();
  Set counted = 0;
  for (Set ring = zone; ring != 0 && value > 0; value = value * keep / 100) {
    for (const Square square : Squares(ring)) values[square] += value;
    counted |= ring;
    ring = 0;
    for (const Square from : Squares(rules.board.All() & ~counted)) {
      if ((moves.From(from, 0) & counted) != 0) ring |= Bit(from);
    }
  }
}

int CentralityOf(const Board& board, Square square) {
  return std::min(FileOf(square), board.files - 1 - FileOf(square)) +
         std::min(RankOf(square), board.ranks - 1 - RankOf(square));
}

}  // namespace

SquareValues SquareValuesOf(const Rules& rules) {
  SquareValues all(rules.men.size());
  for (size_t man = 0; man < rules.men.size(); ++man) {
    const Rules::Mover& mover = rules.men[man];
    const Goals::Reach& goal = rules.goals.reach;
    const bool runs = goal.IsOn() && HasType(goal.types, TypeOf(man));
    std::array<int, kMaxSquares>& values = all[man];
    for (const Square square : Squares(rules.board.All())) {
      const int centrality = CentralityOf(rules.board, square);
      if (mover.is_royal) {
        values[square] = runs ? 0 : -4 * centrality;
      } else {
        // A leaper gains most from a good square, since a rider's reach depends on the other
        // pieces.
        const int reach =
            6 * Count(mover.attacks.Leaps(square)) + Count(mover.attacks.Span(square));
        values[square] = (mover.worth + reach + 3 * centrality) * (IsMisere(rules) ? -1 : 1);
      }
    }
    if (!IsMisere(rules)) AddApproach(rules, man, mover.promotion_zone, 200, 45, values);
    if (runs)
      AddApproach(rules, man, goal.zones[Index(OwnerOf(man))], mover.is_royal ? 900 : 300,
                  mover.is_royal ? 70 : 45, values);
    for (int& value : values) value *= OwnerOf(man) == Player::kWhite ? 1 : -1;
  }
  return all;
}

}  // namespace alea::fairy
