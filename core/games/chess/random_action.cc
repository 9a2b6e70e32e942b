#include "alea/core/games/chess/random_action.h"

#include <bit>

#include "alea/core/games/chess/movegen.h"
#include "alea/core/util/cloned.h"

namespace alea::chess {
namespace {

// The moves that the pieces can make, safe or not, as sets.
class MoveSets {
 public:
  explicit MoveSets(const State& state) {
    const Player us = state.mover;
    const Bitboard own = state.Of(us);
    const Bitboard occupied = state.Occupied();
    const Bitboard enemies = occupied ^ own;
    const int forward = Forward(us);
    const Bitboard pawns = state.Of(us, kPawn);
    // No pawn stands on its last rank, so rotating is shifting.
    const Bitboard ahead = std::rotl(pawns, forward);
    const Bitboard pushed = ahead & ~occupied;
    Add(pushed, 0, forward);
    Add(std::rotl(pushed & (RankBits(us, 1) | RankBits(us, 2)), forward) & ~occupied, 0,
        2 * forward);
    Add((ahead & ~kFileA) >> 1 & enemies, 0, forward - 1);
    Add((ahead & ~kFileH) << 1 & enemies, 0, forward + 1);
    Add(KingAttacks(state.King(us)) & ~own, state.King(us));
    for (const Square from : Squares(own & state.by_type[kKnight]))
      Add(KnightAttacks(from) & ~own, from);
    for (const Square from : Squares(own & state.DiagonalSliders())) {
      Add(BishopAttacks(from, occupied) & ~own, from);
    }
    for (const Square from : Squares(own & state.StraightSliders())) {
      Add(RookAttacks(from, occupied) & ~own, from);
    }
  }

  int total() const { return total_; }

  Action At(int index) const {
    int found = 0;
    for (int set = 1; set < size_; ++set) found += firsts_[set] <= index ? 1 : 0;
    const Square to = Nth(targets_[found], index - firsts_[found]);
    return {steps_[found] == 0 ? origins_[found] : to - steps_[found], to};
  }

 private:
  // A queen has two sets, and pawns share four.
  static constexpr int kMaxSets = 2 * 64 + 4;

  // By halving, since a loop of uncertain length would be mispredicted.
  static Square Nth(Bitboard set, int n) {
    Square square = 0;
    for (int width = 32; width > 0; width /= 2) {
      const int below = Count(set >> square & (Bit(width) - 1));
      const int beyond = n >= below ? -1 : 0;
      square += width & beyond;
      n -= below & beyond;
    }
    return square;
  }

  // The origin is `from` or, for pawns, the destination less `step`.
  void Add(Bitboard targets, Square from, int step = 0) {
    targets_[size_] = targets;
    firsts_[size_] = total_;
    origins_[size_] = from;
    steps_[size_++] = step;
    total_ += Count(targets);
  }

  Bitboard targets_[kMaxSets];
  int firsts_[kMaxSets];
  int origins_[kMaxSets];
  int steps_[kMaxSets];
  int size_ = 0;
  int total_ = 0;
};

// True if the sets hold every legal action, and each is legal just when `IsLegal` says so.
bool HasOnlyPlainMoves(const Rules& rules, const State& state) {
  const Bitboard rooks = state.castling & state.Of(state.mover);
  bool may_castle = false;
  for (const Square rook : Squares(rooks)) {
    may_castle = may_castle || (Between(state.King(state.mover), rook) & state.Occupied()) == 0;
  }
  return !may_castle && state.phase == Phase::kPlay && state.en_passant == kNoEnPassant &&
         (state.Of(state.mover, kPawn) & RankBits(state.mover, 6)) == 0 &&
         (state.checkers == 0 || rules.check == CheckRule::kIgnore);
}

// For a mover who is not in check.
bool IsLegal(const Rules& rules, const State& state, Action move) {
  if (rules.check == CheckRule::kIgnore || Has(state.by_type[kKing], move.to())) return true;
  const Square king = state.King(state.mover);
  const Bitboard after = (state.Occupied() ^ Bit(move.from())) | Bit(move.to());
  return (state.AttackersOf(move.from() == king ? move.to() : king, Opponent(state.mover), after) &
          ~Bit(move.to())) == 0;
}

}  // namespace

ALEA_CLONED Action RandomAction(const Rules& rules, const State& state, Rng& rng) {
  if (HasOnlyPlainMoves(rules, state)) {
    // Drawing again after an illegal move leaves the legal ones equally likely.
    const MoveSets sets(state);
    while (true) {
      const Action move = sets.At(static_cast<int>(rng.Below(sets.total())));
      if (IsLegal(rules, state, move)) return move;
    }
  }
  Actions actions;
  GenerateActions(rules, state, actions);
  return actions[rng.Below(actions.size())];
}

}  // namespace alea::chess
