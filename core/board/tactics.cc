#include "alea/core/board/tactics.h"

#include <algorithm>
#include <array>

#include "alea/core/board/play.h"

namespace alea::board {
namespace {

constexpr std::array<float, 6> kWorth = {100, 320, 330, 500, 950, 3000};

struct Blow {
  float slaying_chance;
  // The share of the defender's health that it can expect to take.
  float harm;
};

Blow BlowOf(const Rules& rules, Piece attacker, Square from, Piece defender, Square target) {
  if (rules.combat == CombatRule::kCertain) return {1, 1};
  const bool from_behind =
      RelativeRank(attacker.owner(), from) > RelativeRank(attacker.owner(), target);
  const DamageOdds& odds = rules.OddsOf(attacker, defender.type(), from_behind);
  const auto share = [&](uint64_t weight) {
    return static_cast<float>(weight) / static_cast<float>(odds.total);
  };
  if (!rules.HasHealth()) return {share(odds.weights[1]), share(odds.weights[1])};
  const int left = rules.HealthLeft(defender);
  Blow blow = {0, 0};
  for (int damage = 1; damage <= kMaxDamage; ++damage) {
    const float chance = share(odds.weights[damage]);
    blow.harm += chance * static_cast<float>(std::min(damage, left));
    if (damage >= left) blow.slaying_chance += chance;
  }
  blow.harm /= static_cast<float>(left + defender.damage());
  return blow;
}

// What the enemy can expect from attacking `defender`, who has just arrived on `target`.
float AnswerGain(const Rules& rules, const State& state, Piece defender, Square target,
                 Bitboard occupied) {
  const Bitboard attackers =
      state.AttackersOf(target, Opponent(defender.owner()), occupied) & occupied;
  if (attackers == 0) return 0;
  int type = kPawn;
  while ((attackers & state.by_type[type]) == 0) ++type;
  const Square from = Lowest(attackers & state.by_type[type]);
  const Piece attacker = state.squares[from];
  const Blow blow = BlowOf(rules, attacker, from, defender, target);
  const float answer = defender.type() == kKing
                           ? 0
                           : AnswerGain(rules, state, attacker, target, occupied ^ Bit(from));
  return std::max(0.0f, blow.harm * kWorth[defender.type()] - blow.slaying_chance * answer);
}

}  // namespace

bool GivesDirectCheck(const State& state, Action action) {
  if (action.kind() != ActionKind::kMove) return false;
  const Square to = action.to();
  const Square king = state.King(Opponent(state.mover));
  const PieceType type = state.squares[action.from()].type();
  if (type == kPawn) return Has(PawnAttacks(state.mover, Bit(to)), king);
  if (type == kKnight) return Has(KnightAttacks(to), king);
  const Bitboard rays = (Has(state.DiagonalSliders(), action.from()) ? BishopRays(to) : 0) |
                        (Has(state.StraightSliders(), action.from()) ? RookRays(to) : 0);
  return Has(rays, king) && (Between(to, king) & state.Occupied()) == 0;
}

int ExchangeGain(const Rules& rules, const State& state, Action action) {
  if (!action.HasSquares() || action.kind() == ActionKind::kCastle ||
      action.kind() == ActionKind::kSwap) {
    return 0;
  }
  Piece piece = state.squares[action.from()];
  Bitboard occupied = state.Occupied() & ~Bit(action.from()) & ~Bit(action.to());
  float gain = 0;
  float arrival_chance = 1;
  if (IsAttack(state, action)) {
    const Square target = DefenderSquare(state, action);
    const Piece defender = state.squares[target];
    const Blow blow = BlowOf(rules, piece, action.from(), defender, target);
    gain = blow.harm * kWorth[defender.type()];
    if (defender.type() == kKing) return static_cast<int>(gain);
    arrival_chance = blow.slaying_chance;
    occupied &= ~Bit(target);
  }
  if (action.IsPromotion()) {
    piece = Piece(state.mover, action.Promotion());
    gain += arrival_chance * (kWorth[piece.type()] - kWorth[kPawn]);
  }
  return static_cast<int>(gain -
                          arrival_chance * AnswerGain(rules, state, piece, action.to(), occupied));
}

bool TryPass(State& state) {
  const Bitboard pieces = state.Of(state.mover) & ~state.by_type[kPawn] & ~state.by_type[kKing];
  if (state.phase != Phase::kPlay || pieces == 0) return false;
  state.mover = Opponent(state.mover);
  state.en_passant = kNoEnPassant;
  // Nothing before a pass can be repeated after it.
  state.clock = 0;
  state.FindCheckers();
  return true;
}

}  // namespace alea::board
