#include "alea/core/games/chess/policy_keys.h"

#include <algorithm>
#include <array>

#include "alea/core/games/chess/board_indices.h"
#include "alea/core/games/chess/play.h"
#include "alea/core/games/chess/reach.h"
#include "alea/core/games/chess/tactics.h"
#include "alea/core/util/cloned.h"

namespace alea::chess::indices {
namespace {

int BitAt(Bitboard set, Square square) { return static_cast<int>(set >> square & 1); }

class KeyWriter {
 public:
  KeyWriter(const Rules& rules, const State& state)
      : rules_(rules),
        state_(state),
        orientation_(Orientation(state)),
        own_(state, state.mover),
        enemy_(state, Opponent(state.mover)),
        cheaper_(enemy_.ByCheaper()),
        checking_(CheckingSquares(state, state.mover)) {
    FindThreats();
  }

  PolicyKey KeyOf(Action action) const {
    if (action.kind() != ActionKind::kMove && action.kind() != ActionKind::kEnPassant &&
        action.kind() != ActionKind::kPromoteQueen) [[unlikely]] {
      return KeyOfRareAction(action);
    }
    const Square from = action.from();
    const Square to = action.to();
    const PieceType mover = state_.squares[from].type();
    const Piece victim = state_.squares[DefenderSquare(state_, action)];
    const int facts = BitAt(enemy_.all, to) | BitAt(enemy_.all, from) << 1 |
                      BitAt(checking_[mover], to) << 2 | (state_.checkers != 0 ? 8 : 0) |
                      (victim.damage() > 0 ? 16 : 0);
    const int exchange = victim.empty() ? Danger(mover, to, mover == kPawn ? own_.all : own_.twice)
                                        : 4 + GainLevel(ExchangeGain(rules_, state_, action));
    const int threat =
        Has(unleashing_, from) ? 3 : BitAt(threats_[mover], to) + BitAt(forks_[mover], to);
    const int tactic = ((mover * 9 + exchange) * 4 + Danger(mover, from, own_.all)) * 4 + threat;
    return Key(kMoveSlot + mover * 64 + (to ^ orientation_),
               (mover * 7 + victim.type()) * 32 + facts,
               kOriginSlot + mover * 64 + (from ^ orientation_), kTacticClass + tactic);
  }

 private:
  static PolicyKey Key(int slot, int action_class, int second_slot, int second_class) {
    return {static_cast<uint16_t>(slot), static_cast<uint16_t>(action_class),
            static_cast<uint16_t>(second_slot), static_cast<uint16_t>(second_class)};
  }

  // From a clear loss, 0, through an even exchange, 2, to a clear win, 4.
  static int GainLevel(int gain) {
    return (gain > -150 ? 1 : 0) + (gain > -25 ? 1 : 0) + (gain > 25 ? 1 : 0) +
           (gain > 150 ? 1 : 0);
  }

  // For a piece on `square`: not attacked; defended; defended, but attacked by a cheaper piece; or
  // hanging.
  int Danger(PieceType type, Square square, Bitboard defended) const {
    return BitAt(enemy_.all, square) + BitAt(cheaper_[type] | (enemy_.all & ~defended), square) +
           BitAt(enemy_.all & ~defended, square);
  }

  void AddTarget(PieceType attacker, Bitboard from) {
    forks_[attacker] |= threats_[attacker] & from;
    threats_[attacker] |= from;
  }

  // A piece threatens those that are dearer than itself, or not defended.
  void FindThreats() {
    const Player opponent = Opponent(state_.mover);
    const Bitboard enemies = state_.Of(opponent);
    const Bitboard occupied = state_.Occupied();
    const Bitboard loose = enemies & ~enemy_.all;
    const Bitboard dear = loose | (enemies & (state_.StraightSliders() | state_.by_type[kKing]));
    threats_[kPawn] = PawnAttacks(opponent, enemies & ~state_.by_type[kPawn]);
    for (const Square target : Squares(dear)) {
      const Bitboard diagonal = BishopAttacks(target, occupied);
      const Bitboard straight = RookAttacks(target, occupied);
      const Bitboard if_above_rook = Has(state_.by_type[kRook] & ~loose, target) ? 0 : ~Bitboard{0};
      const Bitboard if_above_queen = Has(loose | state_.by_type[kKing], target) ? ~Bitboard{0} : 0;
      AddTarget(kKnight, KnightAttacks(target));
      AddTarget(kBishop, diagonal);
      AddTarget(kRook, straight & if_above_rook);
      AddTarget(kQueen, (diagonal | straight) & if_above_queen);
      AddTarget(kKing, KingAttacks(target) & if_above_queen);
    }
    const Square king = state_.King(opponent);
    unleashing_ = PassedPawns(state_, state_.mover);
    for (const Square sniper : Squares(state_.SnipersAt(king) & ~enemies)) {
      const Bitboard between = Between(king, sniper) & occupied;
      unleashing_ |= HasSeveral(between) ? 0 : between;
    }
  }

  // For everything but a plain move, en passant and queening.
  PolicyKey KeyOfRareAction(Action action) const {
    const int from_file = FileOf(action.from() ^ orientation_);
    const int to_file = FileOf(action.to() ^ orientation_);
    const auto kind = static_cast<int>(action.kind());
    int slot = kPreparationSlot + kind - static_cast<int>(ActionKind::kKeep);
    int second_slot = 0;
    if (action.IsPromotion()) {
      slot = kUnderpromotionSlot + (action.Promotion() - kKnight) * 8 + to_file;
      second_slot = kOriginSlot + (action.from() ^ orientation_);
    } else if (action.kind() == ActionKind::kCastle) {
      // The king lands on the c-file or the g-file, which the mirror turns into f and b.
      const bool is_short = action.to() > action.from();
      slot = kCastleSlot + (is_short ? 1 : 0);
      second_slot = kLandingSlot + FileOf((is_short ? 6 : 2) ^ orientation_);
    } else if (action.kind() == ActionKind::kSwap) {
      slot = kSwapSlot + std::min(from_file, to_file) * 8 + std::max(from_file, to_file);
    }
    return Key(slot, kKindClass + kind, second_slot, 0);
  }

  const Rules& rules_;
  const State& state_;
  const int orientation_;
  const Reach own_;
  const Reach enemy_;
  const std::array<Bitboard, 6> cheaper_;
  const std::array<Bitboard, 6> checking_;
  // By the mover's type, the squares from which it would threaten a piece, and several.
  std::array<Bitboard, 6> threats_{};
  std::array<Bitboard, 6> forks_{};
  // Passed pawns, and pieces whose move may uncover a check.
  Bitboard unleashing_ = 0;
};

}  // namespace
}  // namespace alea::chess::indices

namespace alea::chess {

ALEA_CLONED void EncodeActions(const Rules& rules, const State& state,
                               std::span<const Action> actions, PolicyKey* keys) {
  if (actions.empty()) return;
  const indices::KeyWriter writer(rules, state);
  for (const Action action : actions) *keys++ = writer.KeyOf(action);
}

}  // namespace alea::chess
