#include "alea/core/games/fairy/pattern.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

namespace alea::fairy {
namespace {

Set RayOf(const Leg& leg, int range, const Board& board, Square from) {
  Set ray = 0;
  for (int steps = 1; steps <= range; ++steps) {
    const int file = FileOf(from) + steps * leg.dx;
    const int rank = RankOf(from) + steps * leg.dy;
    if (!board.Contains(file, rank)) break;
    ray |= Bit(MakeSquare(file, rank));
  }
  return ray;
}

int Sign(int number) { return std::clamp(number, -1, 1); }

// Straight along the longer side for as long as it is longer, and then diagonally.
Set LamePath(const Leg& leg, Square from) {
  Set path = 0;
  for (int dx = leg.dx, dy = leg.dy; std::max(std::abs(dx), std::abs(dy)) > 1;) {
    const int across = std::abs(dx) >= std::abs(dy) ? Sign(dx) : 0;
    const int along = std::abs(dy) >= std::abs(dx) ? Sign(dy) : 0;
    path |= Bit(from += MakeSquare(across, along));
    dx -= across;
    dy -= along;
  }
  return path;
}

}  // namespace

Pattern::Pattern(std::span<const Leg> legs, const Board& board, Player owner, Set initial_zone) {
  std::vector<Leg> usual;
  std::vector<Leg> initial;
  for (Leg leg : legs) {
    if (owner == Player::kBlack) std::tie(leg.dx, leg.dy) = std::pair(-leg.dx, -leg.dy);
    initial.push_back(leg);
    if (!leg.is_initial) usual.push_back(leg);
  }
  for (const Square from : Squares(board.All())) {
    Compile(Has(initial_zone, from) ? initial : usual, board, from);
  }
}

void Pattern::Compile(std::span<const Leg> legs, const Board& board, Square from) {
  Origin& origin = origins_[from];
  origin.lines = static_cast<uint16_t>(lines_.size());
  origin.lames = static_cast<uint16_t>(lames_.size());
  origin.hops = static_cast<uint16_t>(hops_.size());
  // By the size of their step.
  std::map<int, Line> lines;
  for (const Leg& leg : legs) {
    const int step = MakeSquare(leg.dx, leg.dy);
    const bool hops = leg.way == Leg::Way::kHop;
    const Set ray = RayOf(leg, hops ? Leg::kNoLimit : leg.range, board, from);
    if (ray == 0) continue;
    origin.span |= ray;
    if (hops) {
      hops_.push_back({ray, step > 0, leg.range});
    } else if (leg.way == Leg::Way::kLame) {
      lames_.push_back({LamePath(leg, from), ray});
      is_crooked_ = is_crooked_ || lames_.back().path != Betweens()[from][from + step];
    } else if (!HasSeveral(ray)) {
      origin.leaps |= ray;
    } else {
      Line& line = lines[std::abs(step)];
      (step > 0 ? line.upper : line.lower) |= ray;
    }
  }
  for (const auto& [step, line] : lines) lines_.push_back(line);
  origin.lines_end = static_cast<uint16_t>(lines_.size());
  origin.lames_end = static_cast<uint16_t>(lames_.size());
  origin.hops_end = static_cast<uint16_t>(hops_.size());
}

Set Pattern::Hops(const Origin& origin, Set occupied) const {
  Set reached = 0;
  for (const auto& [whole, rises, range] :
       std::span(hops_).first(origin.hops_end).subspan(origin.hops)) {
    // -1 before the hurdle.
    int beyond = -1;
    for (Set ray = whole; ray != 0 && beyond < range;) {
      const Square square = rises ? Lowest(ray) : Highest(ray);
      ray ^= Bit(square);
      if (beyond >= 0) reached |= Bit(square);
      if (beyond >= 0 && Has(occupied, square)) break;
      if (beyond >= 0 || Has(occupied, square)) ++beyond;
    }
  }
  return reached;
}

}  // namespace alea::fairy
