#include "alea/core/games/chess/tactics.h"

#include <algorithm>
#include <array>

#include "alea/core/games/chess/play.h"
#include "alea/core/util/cloned.h"

namespace alea::chess {
namespace {

constexpr std::array<float, 6> kWorth = {100, 320, 330, 500, 950, 3000};

Blow BlowOf(const Rules& rules, Piece attacker, Square from, Piece defender, Square target) {
  if (rules.combat == CombatRule::kCertain) return {1, 1};
  const bool from_behind = IsFromBehind(attacker.owner(), from, target);
  const DamageOdds& odds = rules.OddsOf(attacker, defender.type(), from_behind);
  if (rules.HasHealth()) return Blow::Of(odds, rules.HealthLeft(defender), defender.damage());
  const float chance = static_cast<float>(odds.weights[1]) / static_cast<float>(odds.total);
  return {chance, chance};
}

// The material that a blow can be expected to win, less what a miss may cost the attacker.
float GainOf(const Rules& rules, Blow blow, Piece attacker, Piece defender) {
  const float gain = blow.harm * kWorth[defender.type()];
  if (rules.on_miss == OnMiss::kNothing) return gain;
  const DamageOdds& odds = rules.OddsOf(attacker, defender.type(), /*from_behind=*/false);
  return gain - kWorth[attacker.type()] *
                    ShareLostByMissing(rules.on_miss, odds,
                                       rules.HealthLeft(attacker) + attacker.damage());
}

// The pieces that attack a square in turns, the cheapest of a side first.
class Exchange {
 public:
  Exchange(const State& state, Square target, Bitboard occupied)
      : state_(state),
        target_(target),
        occupied_(occupied),
        diagonal_(state.DiagonalSliders() & BishopRays(target)),
        straight_(state.StraightSliders() & RookRays(target)),
        attackers_(((PawnAttacks(Player::kBlack, Bit(target)) & state.Of(Player::kWhite)) |
                    (PawnAttacks(Player::kWhite, Bit(target)) & state.Of(Player::kBlack))) &
                   state.by_type[kPawn]) {
    attackers_ |= (KnightAttacks(target) & state.by_type[kKnight]) |
                  (KingAttacks(target) & state.by_type[kKing]) |
                  (BishopAttacks(target, occupied) & diagonal_) |
                  (RookAttacks(target, occupied) & straight_);
  }

  // The square of `player`'s next attacker, as a set; empty if it has none left.
  Bitboard Cheapest(Player player) const {
    const Bitboard own = attackers_ & occupied_ & state_.Of(player);
    Bitboard cheapest = own;
    // Without a branch, which would be mispredicted.
    for (const PieceType type : {kQueen, kRook, kBishop, kKnight, kPawn}) {
      const Bitboard of_type = own & state_.by_type[type];
      cheapest = of_type != 0 ? of_type : cheapest;
    }
    return cheapest & -cheapest;
  }

  // That may uncover a piece behind it.
  void Remove(Bitboard attacker) {
    occupied_ ^= attacker;
    if (((diagonal_ | straight_) & occupied_ & ~attackers_) == 0) return;
    attackers_ |= (BishopAttacks(target_, occupied_) & diagonal_) |
                  (RookAttacks(target_, occupied_) & straight_);
  }

 private:
  const State& state_;
  const Square target_;
  Bitboard occupied_;
  const Bitboard diagonal_;
  const Bitboard straight_;
  Bitboard attackers_;
};

// What the enemy can expect from attacking `defender`, who has just arrived on `target`.
float AnswerGain(const Rules& rules, const State& state, Piece defender, Square target,
                 Bitboard occupied) {
  Exchange exchange(state, target, occupied);
  // Each blow's `harm` is counted in material here.
  Blow blows[64];
  int count = 0;
  while (const Bitboard next = exchange.Cheapest(Opponent(defender.owner()))) {
    const Piece attacker = state.squares[Lowest(next)];
    blows[count] = BlowOf(rules, attacker, Lowest(next), defender, target);
    blows[count].harm = GainOf(rules, blows[count], attacker, defender);
    ++count;
    if (defender.type() == kKing) break;
    exchange.Remove(next);
    defender = attacker;
  }
  float gain = 0;
  while (count-- > 0) gain = std::max(0.0f, blows[count].harm - blows[count].slaying_chance * gain);
  return gain;
}

}  // namespace

ALEA_CLONED int ExchangeGain(const Rules& rules, const State& state, Action action) {
  if (!action.IsPieceMove()) return 0;
  Piece piece = state.squares[action.from()];
  Bitboard occupied = state.Occupied() & ~Bit(action.from()) & ~Bit(action.to());
  float gain = 0;
  float arrival_chance = 1;
  if (IsAttack(state, action)) {
    const Square target = DefenderSquare(state, action);
    const Piece defender = state.squares[target];
    const Blow blow = BlowOf(rules, piece, action.from(), defender, target);
    gain = GainOf(rules, blow, piece, defender);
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

bool LosesMoreThan(const Rules& rules, const State& state, Action quiet, int loss) {
  if (quiet.kind() == ActionKind::kMove &&
      kWorth[state.squares[quiet.from()].type()] <= static_cast<float>(loss)) {
    return false;
  }
  return ExchangeGain(rules, state, quiet) < -loss;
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

}  // namespace alea::chess
