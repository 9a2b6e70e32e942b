#include "alea/core/games/chess/encoder.h"

#include <algorithm>
#include <array>
#include <bit>

#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/play.h"
#include "alea/core/games/chess/reach.h"
#include "alea/core/games/chess/tactics.h"
#include "alea/core/util/cloned.h"

namespace alea::chess::indices {
namespace {

int ManOf(const State& state, Piece piece) {
  return 6 * (Index(piece.owner()) ^ Index(state.mover)) + piece.type();
}

// `square` is as the mover sees it.
uint16_t Placed(const State& state, Piece piece, Square square) {
  return static_cast<uint16_t>(kPlaced + ManOf(state, piece) * 64 + square);
}

// The squares on which two placements differ.
Bitboard Differences(const Placement& a, const Placement& b) {
  constexpr uint64_t kLowBits = 0x7F7F7F7F7F7F7F7F;
  // Gathers the top bit of each byte into the top byte.
  constexpr uint64_t kGather = 0x0002040810204081;
  const auto first = std::bit_cast<std::array<uint64_t, 8>>(a);
  const auto second = std::bit_cast<std::array<uint64_t, 8>>(b);
  Bitboard squares = 0;
  for (int rank = 0; rank < 8; ++rank) {
    const uint64_t bytes = first[rank] ^ second[rank];
    const uint64_t tops = (((bytes & kLowBits) + kLowBits) | bytes) & ~kLowBits;
    squares |= tops * kGather >> 56 << 8 * rank;
  }
  return squares;
}

// Writes all features but the placement's.
class FeatureWriter {
 public:
  FeatureWriter(const OddsSketch& odds, const State& state, uint16_t* features)
      : odds_(odds), state_(state), orientation_(Orientation(state)), next_(features) {}

  uint16_t* Write(const Rules& rules) {
    const Player opponent = Opponent(state_.mover);
    const Reach own(state_, state_.mover);
    const Reach other(state_, opponent);
    AddSide(0, state_.mover, own, other);
    AddSide(1, opponent, other, own);
    if (rules.HasHealth()) {
      AddDamage(rules, state_.mover, other.all);
      AddDamage(rules, opponent, own.all);
    }
    if (odds_.colours_differ) {
      for (const Square square : Squares(state_.Occupied())) {
        Add(kColoured + Index(state_.mover) * kMen + Man(state_.squares[square]));
      }
    }
    AddIf(state_.clock >= 10, kClock + std::min(state_.clock / 10, 9) - 1);
    AddIf(state_.phase != Phase::kPlay, kPhase + static_cast<int>(state_.phase) - 1);
    if (state_.checkers != 0) {
      Add(kInCheck);
      AddIf(IsMated(rules, state_), kMated);
    }
    Add(kBucket + std::min((Count(state_.Occupied()) - 2) / 4, kBuckets - 1));
    return next_;
  }

 private:
  void Add(int feature) { *next_++ = static_cast<uint16_t>(feature); }
  // Without a branch, which would be mispredicted.
  void AddIf(bool present, int feature) {
    *next_ = static_cast<uint16_t>(feature);
    next_ += present ? 1 : 0;
  }

  int Man(Piece piece) const { return ManOf(state_, piece); }
  int Seen(Square square) const { return square ^ orientation_; }

  void AddSide(int side, Player player, const Reach& reach, const Reach& enemy) {
    const Bitboard own = state_.Of(player);
    for (const Square victim : Squares(reach.all & state_.Of(Opponent(player)))) {
      AddThreats(victim, reach, Has(enemy.all, victim) ? 1 : 0);
    }
    for (const Square square : Squares(own & ~state_.by_type[kKing] & ~reach.all & ~enemy.all)) {
      Add(kLoose + Man(state_.squares[square]) * 64 + Seen(square));
    }
    for (const Square pawn : Squares(PassedPawns(state_, player))) {
      Add(kPassed + side * 64 + Seen(pawn));
    }
    const std::array<Bitboard, 6> checking = CheckingSquares(state_, player);
    for (const PieceType type : {kKnight, kBishop, kRook, kQueen}) {
      const Bitboard moves = reach.by_type[type] & ~own;
      const Bitboard checks = moves & checking[type];
      AddIf(checks != 0, kCanCheck + (side * 6 + type) * 2 + ((checks & ~enemy.all) != 0 ? 1 : 0));
      const int level =
          std::min(Count(moves & ~enemy.by_type[kPawn]) / (type == kKnight ? 2 : 3), 7);
      AddIf(reach.by_type[type] != 0, kMobility + (side * 4 + type - kKnight) * 8 + level);
    }
    Add(kFlights + side * 9 + Count(reach.by_type[kKing] & ~own & ~enemy.all));
    const int besieged = Count(reach.by_type[kKing] & enemy.all);
    AddIf(besieged > 0, kSiege + side * 16 + (enemy.by_type[kQueen] != 0 ? 8 : 0) + besieged - 1);
    AddIf((state_.castling & own) != 0, kCastling + side);
  }

  void AddThreats(Square square, const Reach& attackers, int defended) {
    const Piece victim = state_.squares[square];
    unsigned types = 0;
    for (const PieceType type : kPieceTypes) {
      const bool attacks = Has(attackers.by_type[type], square);
      AddIf(attacks, kThreat + Man(victim) * 12 + 2 * type + defended);
      types |= (attacks ? 1U : 0U) << type;
    }
    const int grave = (types & odds_.grave_attackers[victim.bits()]) != 0 ? 2 : 0;
    Add(kMenaced + (Man(victim) * 4 + grave + defended) * 64 + Seen(square));
  }

  void AddDamage(const Rules& rules, Player player, Bitboard enemy_reach) {
    for (const Square square : Squares(state_.Of(player))) {
      const Piece piece = state_.squares[square];
      const bool damaged = piece.damage() > 0;
      AddIf(damaged, kDamage + Man(piece) * 14 + piece.damage() - 1);
      AddIf(damaged && Has(enemy_reach, square), kDamagedThreatened + Man(piece));
      const int last = rules.HealthLeft(piece) == 1 ? 1 : 0;
      AddIf(damaged, kWounded + (Man(piece) * 2 + last) * 64 + Seen(square));
    }
  }

  const OddsSketch& odds_;
  const State& state_;
  const int orientation_;
  uint16_t* next_;
};

bool IsGrave(const Rules& rules, Piece attacker, Piece victim) {
  if (rules.combat == CombatRule::kCertain)
    return kPoints[attacker.type()] < kPoints[victim.type()];
  const DamageOdds& odds = rules.OddsOf(attacker, victim.type(), /*from_behind=*/false);
  uint64_t slaying = 0;
  for (int damage = std::max(rules.HealthLeft(victim), 1); damage <= kMaxDamage; ++damage) {
    slaying += odds.weights[damage];
  }
  return slaying >= odds.total - slaying;
}

}  // namespace
}  // namespace alea::chess::indices

namespace alea::chess {

OddsSketch::OddsSketch(const Rules& rules)
    : colours_differ(rules.health[0] != rules.health[1] || rules.odds[0] != rules.odds[1]) {
  for (const Player owner : {Player::kWhite, Player::kBlack}) {
    for (const PieceType type : kPieceTypes) {
      for (int damage = 0; damage < kMaxHealth; ++damage) {
        const Piece victim(owner, type, damage);
        for (const PieceType attacker : kPieceTypes) {
          const bool grave = indices::IsGrave(rules, Piece(Opponent(owner), attacker), victim);
          grave_attackers[victim.bits()] |= (grave ? 1 : 0) << attacker;
        }
      }
    }
  }
}

int EncodeFeatures(const Rules& rules, const OddsSketch& odds, const State& state,
                   uint16_t* features) {
  const int orientation = indices::Orientation(state);
  int count = 0;
  for (const Square square : Squares(state.Occupied())) {
    features[count++] = indices::Placed(state, state.squares[square], square ^ orientation);
  }
  if (!HasSeveral(state.by_type[kKing])) return count;
  return count + EncodeOtherFeatures(rules, odds, state, features + count);
}

ALEA_CLONED void UpdatePlacement(const State& state, Placement& seen, Features& added,
                                 Features& removed) {
  const int orientation = indices::Orientation(state);
  size_t adds = 0;
  size_t removals = 0;
  for (const Square square : Squares(indices::Differences(seen, state.squares))) {
    added[adds] = indices::Placed(state, state.squares[square], square ^ orientation);
    adds += state.squares[square].empty() ? 0 : 1;
    removed[removals] = indices::Placed(state, seen[square], square ^ orientation);
    removals += seen[square].empty() ? 0 : 1;
  }
  added.resize(adds);
  removed.resize(removals);
  seen = state.squares;
}

ALEA_CLONED int EncodeOtherFeatures(const Rules& rules, const OddsSketch& odds, const State& state,
                                    uint16_t* features) {
  return static_cast<int>(indices::FeatureWriter(odds, state, features).Write(rules) - features);
}

}  // namespace alea::chess
