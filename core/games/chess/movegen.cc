#include "alea/core/games/chess/movegen.h"

#include <algorithm>

#include "alea/core/games/chess/move_sinks.h"
#include "alea/core/util/cloned.h"

namespace alea::chess {
namespace {

template <Player kUs, typename Sink>
class Generator {
 public:
  Generator(const State& state, Sink& sink)
      : state_(state),
        sink_(sink),
        occupied_(state.Occupied()),
        king_(state.King(kUs)),
        enemy_king_(state.Of(kThem, kKing)) {}

  void AddLegalMoves(const Rules& rules) {
    if (rules.check == CheckRule::kIgnore) {
      AddEveryMove(~state_.Of(kUs));
      AddCastling();
      return;
    }
    AddSafeMoves(rules.check);
    if (rules.combat == CombatRule::kCertain) return;
    if (sink_.count() == 0 && state_.checkers != 0) {
      AddEveryMove(~state_.Of(kUs));
    } else if (state_.AttackersOf(Lowest(enemy_king_), kUs, occupied_) != 0) {
      AddEveryMove(enemy_king_);
    }
  }

  void AddSafeMoves(CheckRule check) {
    const Bitboard free = ~state_.Of(kUs) & ~enemy_king_;
    // In check, the rules ask whether the king has any safe step.
    const Bitboard wanted = Sink::kWantsQuiet || state_.checkers != 0 ? free : state_.Of(kThem);
    if (const Bitboard steps = KingAttacks(king_) & free & wanted; steps != 0) {
      const Bitboard danger =
          state_.AttackedBy(kThem, occupied_ ^ Bit(king_), kAttackTables.around[king_]);
      sink_.AddMoves(king_, steps & ~danger);
    }
    Bitboard targets = free;
    if (state_.checkers == 0) {
      AddCastling();
    } else if (HasSeveral(state_.checkers) ||
               (check == CheckRule::kMoveKing && sink_.count() > 0)) {
      return;
    } else {
      targets &= state_.checkers | Between(king_, Lowest(state_.checkers));
    }
    const Bitboard pinned = Pinned();
    AddMovesOf(state_.Of(kUs) & ~pinned, targets);
    for (const Square from : Squares(pinned)) {
      AddMovesOf(Bit(from), targets & LineThrough(king_, from));
    }
    for (const Square from : Squares(EnPassantAttackers())) {
      const Bitboard victim = Bit(state_.en_passant - kForward);
      const Bitboard after = occupied_ ^ Bit(from) ^ victim ^ Bit(state_.en_passant);
      if ((state_.AttackersOf(king_, kThem, after) & ~victim) == 0) {
        sink_.Add(Action(from, state_.en_passant, ActionKind::kEnPassant));
      }
    }
  }

 private:
  static constexpr Player kThem = Opponent(kUs);
  static constexpr int kForward = Forward(kUs);

  bool AttacksAny(Bitboard squares, Bitboard occupied) const {
    for (const Square square : Squares(squares)) {
      if (state_.AttackersOf(square, kThem, occupied) != 0) return true;
    }
    return false;
  }

  Bitboard Pinned() const {
    Bitboard pinned = 0;
    for (const Square sniper : Squares(state_.SnipersAt(king_) & state_.Of(kThem))) {
      const Bitboard shields = Between(king_, sniper) & occupied_;
      if (!HasSeveral(shields)) pinned |= shields;
    }
    return pinned & state_.Of(kUs);
  }

  Bitboard EnPassantAttackers() const {
    if (state_.en_passant == kNoEnPassant) return 0;
    return PawnAttacks(kThem, Bit(state_.en_passant)) & state_.Of(kUs, kPawn);
  }

  // Whatever becomes of the king.
  void AddEveryMove(Bitboard targets) {
    sink_.AddMoves(king_, KingAttacks(king_) & targets);
    AddMovesOf(state_.Of(kUs), targets);
    if (!Has(targets, state_.en_passant)) return;
    for (const Square from : Squares(EnPassantAttackers())) {
      sink_.Add(Action(from, state_.en_passant, ActionKind::kEnPassant));
    }
  }

  // Not the king's moves, nor en passant.
  void AddMovesOf(Bitboard pieces, Bitboard targets) {
    if (const Bitboard pawns = pieces & state_.by_type[kPawn]; pawns != 0)
      AddPawnMoves(pawns, targets);
    for (const Square from : Squares(pieces & state_.by_type[kKnight])) {
      sink_.AddMoves(from, KnightAttacks(from) & targets);
    }
    for (const Square from : Squares(pieces & state_.DiagonalSliders())) {
      sink_.AddMoves(from, BishopAttacks(from, occupied_) & targets);
    }
    for (const Square from : Squares(pieces & state_.StraightSliders())) {
      sink_.AddMoves(from, RookAttacks(from, occupied_) & targets);
    }
  }

  void AddPawnMoves(Bitboard pawns, Bitboard targets) {
    constexpr Bitboard kLastRank = RankBits(kUs, 7);
    constexpr int kLowestDoubleStep = kUs == Player::kWhite ? 2 : 4;
    const Bitboard pushed = Shift(pawns, kForward) & ~occupied_;
    // In Shecs a pawn may also double-step from the first rank.
    const Bitboard doubled =
        Shift(pushed & (RankBits(kUs, 1) | RankBits(kUs, 2)), kForward) & ~occupied_;
    const Bitboard left = Shift(pawns & ~kFileA, kForward - 1) & targets & state_.Of(kThem);
    const Bitboard right = Shift(pawns & ~kFileH, kForward + 1) & targets & state_.Of(kThem);
    sink_.template AddPawnPushes<1, 6>(kForward, pushed & targets & ~kLastRank);
    sink_.template AddPawnPushes<kLowestDoubleStep, kLowestDoubleStep + 1>(2 * kForward,
                                                                           doubled & targets);
    sink_.AddPawnAttacks(kForward - 1, left & ~kLastRank);
    sink_.AddPawnAttacks(kForward + 1, right & ~kLastRank);
    if ((pawns & RankBits(kUs, 6)) == 0) return;
    sink_.AddPromotions(kForward, pushed & targets & kLastRank);
    sink_.AddPromotions(kForward - 1, left & kLastRank);
    sink_.AddPromotions(kForward + 1, right & kLastRank);
  }

  void AddCastling() {
    if (!Sink::kWantsQuiet || state_.checkers != 0) return;
    for (const Square rook : Squares(state_.castling & state_.Of(kUs))) {
      if ((Between(king_, rook) & occupied_) != 0) continue;
      const Action castle(king_, rook, ActionKind::kCastle);
      const Square king_to = CastledKing(castle);
      const Square rook_to = CastledRook(castle);
      const Bitboard king_path = Between(king_, king_to) | Bit(king_to);
      const Bitboard others = occupied_ ^ Bit(king_) ^ Bit(rook);
      if (((king_path | Between(rook, rook_to) | Bit(rook_to)) & others) != 0) continue;
      // In Chess960 the rook that leaves may have been the king's shield.
      if (!AttacksAny(king_path ^ Bit(king_to), occupied_) &&
          !AttacksAny(Bit(king_to), others | Bit(rook_to))) {
        sink_.Add(castle);
      }
    }
  }

  const State& state_;
  Sink& sink_;
  const Bitboard occupied_;
  const Square king_;
  const Bitboard enemy_king_;
};

template <typename Sink>
void AddSwaps(const State& state, Sink& sink) {
  const Bitboard rank = state.Of(state.mover) & RankBits(state.mover, 0);
  for (const Square left : Squares(rank)) {
    for (const Square right : Squares(rank & ~(Bit(left) * 2 - 1))) {
      const PieceType a = state.squares[left].type();
      const PieceType b = state.squares[right].type();
      const bool bishop_changes_colour = (a == kBishop || b == kBishop) && (right - left) % 2 == 1;
      if (a != b && !bishop_changes_colour) sink.Add(Action(left, right, ActionKind::kSwap));
    }
  }
}

template <typename Sink>
int Generate(const Rules& rules, const State& state, Sink sink) {
  if (!state.HasBothKings()) return 0;
  if (state.phase == Phase::kChoose) {
    sink.Add(Action(ActionKind::kKeep));
    sink.Add(Action(ActionKind::kExchange));
  } else if (state.phase == Phase::kSwap) {
    sink.Add(Action(ActionKind::kPass));
  } else if (state.mover == Player::kWhite) {
    Generator<Player::kWhite, Sink>(state, sink).AddLegalMoves(rules);
  } else {
    Generator<Player::kBlack, Sink>(state, sink).AddLegalMoves(rules);
  }
  if (state.phase == Phase::kSwap || state.phase == Phase::kTranspose) AddSwaps(state, sink);
  return sink.count();
}

}  // namespace

ALEA_CLONED void GenerateActions(const Rules& rules, const State& state, Actions& actions) {
  actions.resize(Generate(rules, state, ListSink(actions.data())));
}

ALEA_CLONED void GenerateAttacksAndPromotions(const Rules& rules, const State& state,
                                              Actions& actions) {
  ListSink list(actions.data());
  Generate(rules, state, AttackSink(state.Of(Opponent(state.mover)), list));
  actions.resize(list.count());
}

ALEA_CLONED int CountActions(const Rules& rules, const State& state) {
  return Generate(rules, state, CountSink());
}

bool IsMated(const Rules& rules, const State& state) {
  if (state.checkers == 0 || rules.check == CheckRule::kIgnore) return false;
  // `kMoveKing` stops as soon as the king has a safe move.
  CountSink sink;
  if (state.mover == Player::kWhite) {
    Generator<Player::kWhite, CountSink>(state, sink).AddSafeMoves(CheckRule::kMoveKing);
  } else {
    Generator<Player::kBlack, CountSink>(state, sink).AddSafeMoves(CheckRule::kMoveKing);
  }
  return sink.count() == 0;
}

void DropUnusableEnPassant(const Rules& rules, State& state) {
  Actions actions;
  GenerateActions(rules, state, actions);
  if (std::ranges::count(actions, ActionKind::kEnPassant, &Action::kind) == 0) {
    state.en_passant = kNoEnPassant;
  }
}

}  // namespace alea::chess
