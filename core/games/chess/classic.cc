#include "alea/core/games/chess/classic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "alea/core/util/cloned.h"

namespace alea::chess {
namespace {

// Hundredths of a pawn, in the middlegame and in the endgame. They share one number, so that one
// addition serves both.
class Worth {
 public:
  constexpr Worth() = default;
  constexpr Worth(int middle, int end) : packed_(middle + int64_t{end} * (int64_t{1} << 32)) {}
  constexpr explicit Worth(int64_t packed) : packed_(packed) {}

  constexpr int64_t packed() const { return packed_; }
  constexpr int middle() const { return static_cast<int32_t>(packed_); }
  constexpr int end() const { return static_cast<int>((packed_ - middle()) >> 32); }

  constexpr Worth operator*(int count) const { return Worth(packed_ * count); }
  constexpr void operator+=(Worth other) { packed_ += other.packed_; }

 private:
  int64_t packed_ = 0;
};

constexpr std::array<Worth, 6> kMaterial = {
    {{85, 110}, {325, 315}, {335, 335}, {465, 560}, {980, 1020}, {0, 0}}};
// For each square that a piece reaches, beyond the number that is usual for it.
constexpr std::array<Worth, 5> kMobility = {{{}, {5, 5}, {5, 5}, {3, 4}, {1, 3}}};
constexpr std::array<int, 5> kUsualMobility = {0, 4, 6, 6, 12};
// For each attack on a square next to the enemy king.
constexpr std::array<int, 5> kMenace = {0, 5, 4, 5, 6};
constexpr Worth kBishopPair = {25, 50};
constexpr Worth kRookWithoutOwnPawn = {14, 8};
constexpr Worth kRookWithoutAnyPawn = {18, 0};
constexpr Worth kDoubledPawn = {-10, -20};
constexpr Worth kIsolatedPawn = {-10, -12};
constexpr Worth kGuardedPawn = {7, 6};
constexpr Worth kShieldPawn = {13, 0};
constexpr Worth kKingWithoutOwnPawn = {-25, 0};
constexpr Worth kThreatByLesser = {40, 30};
constexpr int kTempo = 12;
// What a king's whole health is worth, where it can be wounded.
constexpr int kKingHealth = 1500;
constexpr int kFullPhase = 24;

// From 0 at the edge to 3 in the middle.
constexpr int Inwards(int line) { return std::min(line, 7 - line); }

constexpr Worth SquareWorth(PieceType type, Square square) {
  const int rank = RankOf(square);
  const int file = Inwards(FileOf(square));
  const int central = file + Inwards(rank) - 3;
  switch (type) {
    case kPawn:
      return {(std::min(rank, 4) - 2) * file * file + (rank >= 5 ? 15 : 0), 3 * (rank - 2)};
    case kKnight:
      return {8 * central + 4 * std::min(rank, 5) - 10, 8 * central};
    case kBishop:
      return {3 * central - (rank == 0 ? 12 : 0), 4 * central};
    case kRook:
      return {3 * file - 4 + (rank == 6 ? 18 : 0), rank == 6 ? 12 : 0};
    case kQueen:
      return {central, 6 * central};
    default:
      return {(file <= 1 ? 25 : 25 - 14 * file) - 22 * std::min(rank, 4), 13 * central};
  }
}

// Material and placement together, by piece type and by square as its owner sees it.
constexpr auto kPieceSquares = [] {
  std::array<std::array<Worth, 64>, 6> table;
  for (const PieceType type : kPieceTypes) {
    for (Square square = 0; square < 64; ++square) {
      table[type][square] = kMaterial[type];
      table[type][square] += SquareWorth(type, square);
    }
  }
  return table;
}();

// Every square in front of `set`, as `player` moves.
constexpr Bitboard Ahead(Player player, Bitboard set) {
  set = Shift(set, Forward(player));
  for (const int ranks : {1, 2, 4}) set |= Shift(set, ranks * Forward(player));
  return set;
}

int Distance(Square a, Square b) {
  return std::max(std::abs(FileOf(a) - FileOf(b)), std::abs(RankOf(a) - RankOf(b)));
}

template <Player kUs>
Worth PawnStructure(const State& state, Bitboard& passed) {
  constexpr Player kThem = Opponent(kUs);
  const Bitboard pawns = state.Of(kUs, kPawn);
  const Bitboard behind = Ahead(kThem, pawns);
  const Bitboard files = pawns | behind | Ahead(kUs, pawns);
  const Bitboard barred = Ahead(kThem, state.Of(kThem, kPawn));
  passed |= pawns & ~(barred | Sideways(barred) | behind);
  Worth total = kDoubledPawn * Count(pawns & behind);
  total += kIsolatedPawn * Count(pawns & ~Sideways(files));
  total += kGuardedPawn * Count(pawns & (PawnAttacks(kUs, pawns) | Sideways(pawns)));
  for (const Square pawn : Squares(pawns)) total += kPieceSquares[kPawn][Relative(kUs, pawn)];
  return total;
}

const Classic::PawnTerms& PawnTermsOf(const State& state, Classic::PawnTable& known) {
  const std::array pawns = {state.Of(Player::kWhite, kPawn), state.Of(Player::kBlack, kPawn)};
  Classic::PawnTerms& terms =
      known[(pawns[0] * 0x9E3779B97F4A7C15 + pawns[1] * 0xBF58476D1CE4E5B9) >>
            (64 - Classic::kPawnTableBits)];
  if (((terms.pawns[0] ^ pawns[0]) | (terms.pawns[1] ^ pawns[1])) == 0) return terms;
  terms = {pawns, 0, 0};
  terms.white_worth = PawnStructure<Player::kWhite>(state, terms.passed).packed() -
                      PawnStructure<Player::kBlack>(state, terms.passed).packed();
  return terms;
}

// Adds up one side's other terms.
template <Player kUs>
class Side {
 public:
  explicit Side(const State& state)
      : state_(state),
        pawns_(state.Of(kUs, kPawn)),
        their_pawns_(state.Of(kThem, kPawn)),
        their_guard_(PawnAttacks(kThem, their_pawns_)),
        their_king_(state.King(kThem)) {}

  Worth Total(Bitboard passed) {
    AddPawns(passed & pawns_);
    AddPieces<kKnight>();
    AddPieces<kBishop>();
    AddPieces<kRook>();
    AddPieces<kQueen>();
    AddKing();
    if (HasSeveral(state_.Of(kUs, kBishop))) total_ += kBishopPair;
    // One attacker is no danger, and the danger of several grows faster than their number.
    const int danger = state_.Of(kUs, kQueen) != 0 ? menace_ * menace_ / 7 : menace_ * menace_ / 20;
    total_ += {std::min(danger, 500) * static_cast<int>(besiegers_ >= 2), 0};
    return total_;
  }

 private:
  static constexpr Player kThem = Opponent(kUs);

  void AddPawns(Bitboard passed) {
    total_ += kThreatByLesser * Count(PawnAttacks(kUs, pawns_) & state_.Of(kThem) & ~their_pawns_);
    for (const Square pawn : Squares(passed)) {
      const int rank = RelativeRank(kUs, pawn);
      const Square next = pawn + Forward(kUs);
      const int escort = 2 * Distance(their_king_, next) - Distance(state_.King(kUs), next);
      const int per_rank = Has(state_.Occupied(), next) ? 2 : 3;
      total_ += {per_rank * rank * (rank - 1) * 2 / 3,
                 per_rank * rank * rank + 2 * escort * std::max(rank - 2, 0)};
    }
  }

  template <PieceType kType>
  void AddPieces() {
    const Bitboard occupied = state_.Occupied();
    const Bitboard greater = (kType < kQueen ? state_.Of(kThem, kQueen) : 0) |
                             (kType < kRook ? state_.Of(kThem, kRook) : 0);
    for (const Square from : Squares(state_.Of(kUs, kType))) {
      Bitboard reach = kType == kKnight ? KnightAttacks(from) : 0;
      if (kType == kBishop || kType == kQueen) reach |= BishopAttacks(from, occupied);
      if (kType == kRook || kType == kQueen) reach |= RookAttacks(from, occupied);
      total_ += kPieceSquares[kType][Relative(kUs, from)];
      total_ += kMobility[kType] * (Count(reach & ~pawns_ & ~their_guard_) - kUsualMobility[kType]);
      total_ += kThreatByLesser * static_cast<int>((reach & greater) != 0);
      const int near_king = Count(reach & KingAttacks(their_king_));
      besiegers_ += near_king > 0 ? 1 : 0;
      menace_ += kMenace[kType] * (near_king + (near_king > 0 ? 1 : 0));
      if constexpr (kType == kRook) {
        const Bitboard file = kFileA << FileOf(from);
        total_ += kRookWithoutOwnPawn * static_cast<int>((file & pawns_) == 0);
        total_ += kRookWithoutAnyPawn * static_cast<int>((file & (pawns_ | their_pawns_)) == 0);
      }
    }
  }

  void AddKing() {
    const Square king = state_.King(kUs);
    total_ += kPieceSquares[kKing][Relative(kUs, king)];
    const Bitboard front = Shift(Bit(king) | Sideways(Bit(king)), Forward(kUs));
    total_ += kShieldPawn * Count(pawns_ & (front | Shift(front, Forward(kUs))));
    if ((pawns_ & kFileA << FileOf(king)) == 0) total_ += kKingWithoutOwnPawn;
    // A bare king can only be cornered with the help of the other.
    if (!HasSeveral(state_.Of(kThem)) && HasSeveral(state_.Of(kUs) & ~pawns_)) {
      total_ += {0, 12 * (7 - Distance(king, their_king_))};
    }
  }

  const State& state_;
  const Bitboard pawns_;
  const Bitboard their_pawns_;
  const Bitboard their_guard_;
  const Square their_king_;
  Worth total_;
  int besiegers_ = 0;
  int menace_ = 0;
};

int WoundsLead(const Rules& rules, const State& state) {
  int lead = 0;
  for (const Square square : Squares(state.Occupied())) {
    const Piece piece = state.squares[square];
    if (piece.damage() == 0) continue;
    const int whole = piece.type() == kKing ? kKingHealth : kMaterial[piece.type()].middle();
    const int lost = whole * piece.damage() / (rules.HealthLeft(piece) + piece.damage());
    lead += piece.owner() == Player::kWhite ? -lost : lost;
  }
  return lead;
}

// Without pawns, a lead of one minor piece seldom forces mate.
bool IsDrawish(const State& state, int white_lead) {
  const Player leader = white_lead > 0 ? Player::kWhite : Player::kBlack;
  if (state.Of(leader, kPawn) != 0) return false;
  int points = 0;
  for (const PieceType type : {kKnight, kBishop, kRook, kQueen}) {
    points +=
        kPoints[type] * (Count(state.Of(leader, type)) - Count(state.Of(Opponent(leader), type)));
  }
  return points <= kPoints[kBishop];
}

ALEA_CLONED float WhiteValueOf(const Rules& rules, const State& state, Classic::PawnTable& known) {
  const Classic::PawnTerms& pawns = PawnTermsOf(state, known);
  Worth worth(pawns.white_worth);
  worth += Side<Player::kWhite>(state).Total(pawns.passed);
  worth += Side<Player::kBlack>(state).Total(pawns.passed) * -1;
  const int phase =
      std::min(kFullPhase, Count(state.by_type[kKnight] | state.by_type[kBishop]) +
                               2 * Count(state.by_type[kRook]) + 4 * Count(state.by_type[kQueen]));
  int lead = (worth.middle() * phase + worth.end() * (kFullPhase - phase)) / kFullPhase;
  if (rules.HasHealth()) lead += WoundsLead(rules, state);
  if (rules.IsOrthodox() && IsDrawish(state, lead)) lead /= 8;
  lead += state.mover == Player::kWhite ? kTempo : -kTempo;

  // Dice make any lead less sure. Unlike tanh this curve never flattens, so more is always better.
  const float scale = rules.combat == CombatRule::kCertain ? 600 : 1000;
  const auto x = static_cast<float>(lead);
  return x / std::sqrt(x * x + scale * scale);
}

}  // namespace

float Classic::WhiteValue(const State& state) const {
  return WhiteValueOf(rules_, state, pawn_terms_);
}

}  // namespace alea::chess
