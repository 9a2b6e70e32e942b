#include "alea/core/games/chess/play.h"

#include <algorithm>
#include <cassert>
#include <tuple>

#include "alea/core/games/chess/movegen.h"
#include "alea/core/util/cloned.h"

namespace alea::chess {
namespace {

// The pieces that spare wounds may carry to, when `slain` falls on `square`.
Bitboard OverkillCandidates(const Rules& rules, const State& state, Square square, Piece slain) {
  if (rules.combat != CombatRule::kWounds || slain.type() == kKing) return 0;
  const int armour = rules.CombatantOf(slain).ArmourClass();
  Bitboard candidates = 0;
  for (const Square near :
       Squares(KingAttacks(square) & state.Of(slain.owner()) & ~state.by_type[kKing])) {
    if (rules.CombatantOf(state.squares[near]).ArmourClass() <= armour) candidates |= Bit(near);
  }
  return candidates;
}

// Returns the damage that is left over if the piece is slain, and a negative number otherwise.
int Wound(const Rules& rules, State& state, Square square, int damage) {
  const Piece piece = state.Take(square);
  const int spare = damage - rules.HealthLeft(piece);
  if (spare < 0) {
    state.Put(square, Piece(piece.owner(), piece.type(), piece.damage() + damage));
  } else {
    state.castling &= ~(piece.type() == kKing ? RankBits(piece.owner(), 0) : Bit(square));
  }
  return spare;
}

[[gnu::noinline]] void CarryOverkill(const Rules& rules, State& state, Bitboard candidates,
                                     int spare) {
  const auto priority = [&](Square square) {
    const Piece piece = state.squares[square];
    return std::tuple(-kPoints[piece.type()], rules.HealthLeft(piece),
                      Relative(state.mover, square));
  };
  while (spare > 0 && candidates != 0) {
    Square next = Lowest(candidates);
    for (const Square square : Squares(candidates)) {
      if (priority(square) < priority(next)) next = square;
    }
    candidates ^= Bit(next);
    spare = Wound(rules, state, next, spare);
  }
}

// True if the defender is slain.
bool Strike(const Rules& rules, State& state, Square target, int damage) {
  if (damage == 0) return false;
  const Piece defender = state.squares[target];
  const int spare = Wound(rules, state, target, damage);
  if (spare > 0) {
    CarryOverkill(rules, state, OverkillCandidates(rules, state, target, defender), spare);
  }
  return spare >= 0;
}

void MovePiece(State& state, Action action) {
  const Piece piece = state.squares[action.from()];
  if (action.IsPromotion()) [[unlikely]] {
    state.Take(action.from());
    state.Put(action.to(), Piece(state.mover, action.Promotion()));
  } else {
    state.Move(action.from(), action.to());
  }
  state.castling &= ~(piece.type() == kKing ? RankBits(state.mover, 0) : Bit(action.from()));
  if (piece.type() != kPawn) return;
  state.clock = 0;
  const Square passed = action.from() + Forward(state.mover);
  if (action.to() == passed + Forward(state.mover) && RelativeRank(state.mover, passed) == 2 &&
      (PawnAttacks(state.mover, Bit(passed)) & state.Of(Opponent(state.mover), kPawn)) != 0) {
    state.en_passant = static_cast<uint8_t>(passed);
  }
}

// Lifts the pieces on both of the action's squares, and sets them down again.
void MovePair(State& state, Action action, Square first_to, Square second_to) {
  const Piece first = state.Take(action.from());
  const Piece second = state.Take(action.to());
  state.Put(first_to, first);
  state.Put(second_to, second);
}

void ExchangeArmies(State& state) {
  const auto before = state.squares;
  for (const Square square : Squares(state.Occupied())) state.Take(square);
  for (Square square = 0; square < 64; ++square) {
    const Piece piece = before[square];
    if (!piece.empty()) state.Put(square ^ 56, Piece(Opponent(piece.owner()), piece.type()));
  }
}

[[maybe_unused]] uint64_t FreshPieceHash(const State& state) {
  uint64_t hash = 0;
  for (const Square square : Squares(state.Occupied())) {
    hash ^= kPieceKeys[state.squares[square].bits()][square];
  }
  return hash;
}

// The two steps before White's first move in D-chess, which leave the counters alone.
[[gnu::noinline]] void ApplyPreparation(State& state, Action action) {
  if (action.kind() == ActionKind::kExchange) ExchangeArmies(state);
  if (action.kind() == ActionKind::kSwap) MovePair(state, action, action.to(), action.from());
  state.phase = state.phase == Phase::kChoose ? Phase::kSwap : Phase::kPlay;
  state.mover = Player::kWhite;
}

}  // namespace

void AttackOutcomes(const Rules& rules, const State& state, Action attack, OutcomeList& outcomes) {
  const DamageOdds& odds = OddsOfAttack(rules, state, attack);
  // All damage from `enough` upwards gives the same position.
  int enough = 1;
  if (rules.HasHealth()) {
    const Square target = DefenderSquare(state, attack);
    enough = rules.HealthLeft(state.squares[target]);
    for (const Square near :
         Squares(OverkillCandidates(rules, state, target, state.squares[target]))) {
      enough += rules.HealthLeft(state.squares[near]);
    }
  }
  ListDamage(odds, enough, rules.on_miss == OnMiss::kNothing, outcomes);
}

ALEA_CLONED void Apply(const Rules& rules, State& state, Action action, Outcome outcome) {
  ++state.plies;
  if (state.phase != Phase::kPlay) [[unlikely]] {
    if (state.phase != Phase::kTranspose) return ApplyPreparation(state, action);
    if (state.mover == Player::kBlack) state.phase = Phase::kPlay;
  }
  ++state.clock;
  state.en_passant = kNoEnPassant;
  if (outcome.IsAttack()) {
    state.clock = 0;
    if (Strike(rules, state, DefenderSquare(state, action), outcome.damage)) {
      MovePiece(state, action);
    } else if (outcome.damage == 0 && rules.on_miss != OnMiss::kNothing) [[unlikely]] {
      Wound(rules, state, action.from(), rules.on_miss == OnMiss::kAttackerDies ? kMaxHealth : 1);
      // The game ends with its loser to act.
      if (!state.HasBothKings()) return state.FindCheckers();
    }
  } else if (action.kind() == ActionKind::kCastle) {
    MovePair(state, action, CastledKing(action), CastledRook(action));
    state.castling &= ~RankBits(state.mover, 0);
  } else if (action.kind() == ActionKind::kSwap) {
    MovePair(state, action, action.to(), action.from());
  } else {
    MovePiece(state, action);
  }
  state.move_number += Index(state.mover);
  state.mover = Opponent(state.mover);
  state.FindCheckers();
  if (state.en_passant != kNoEnPassant) DropUnusableEnPassant(rules, state);
  assert(state.piece_hash == FreshPieceHash(state));
}

}  // namespace alea::chess
