#include "alea/core/games/chess/encoder.h"

#include <algorithm>
#include <array>
#include <bit>

#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/play.h"
#include "alea/core/games/chess/tactics.h"
#include "alea/core/util/cloned.h"

namespace alea::chess {
namespace {

// Where each block of features starts. A side is 0 for the mover and 1 for the opponent, and a
// man is side * 6 + type. Stored models depend on these numbers.
constexpr int kMen = 12;
constexpr int kPlaced = 0;                               // man, square
constexpr int kThreat = kPlaced + kMen * 64;             // victim's man, attacker's type, defended
constexpr int kDamage = kThreat + kMen * 6 * 2;          // man, damage - 1
constexpr int kDamagedThreatened = kDamage + kMen * 14;  // man
constexpr int kCanCheck = kDamagedThreatened + kMen;     // man, from a square that is not attacked
constexpr int kFlights = kCanCheck + kMen * 2;           // side, the king's safe steps
constexpr int kCastling = kFlights + 2 * 9;              // side
constexpr int kClock = kCastling + 2;                    // tens of plies, from 1
constexpr int kPhase = kClock + 9;                       // phase, from 1
constexpr int kInCheck = kPhase + 3;
constexpr int kMated = kInCheck + 1;
constexpr int kFeatures = kMated + 1;

// Policy slots.
constexpr int kMoveSlot = 0;                              // type, destination
constexpr int kUnderpromotionSlot = kMoveSlot + 6 * 64;   // new type, file
constexpr int kCastleSlot = kUnderpromotionSlot + 3 * 8;  // towards the h-file
constexpr int kSwapSlot = kCastleSlot + 2;                // file, file
constexpr int kPreparationSlot = kSwapSlot + 64;          // keep, exchange, pass
constexpr int kSlots = kPreparationSlot + 3;

// Classes of action. A move's is: mover, victim, and five yes-or-no facts.
constexpr int kKindClass = 6 * 7 * 32;  // by `ActionKind`, for all but moves and queening
constexpr int kClasses = kKindClass + 11;

// The cells are the squares as the mover sees them. Each man has a plane of features, and each type
// a plane of destinations.
GridLayout BoardGrid() {
  GridLayout grid = {8, 8, {kFeatures, std::nullopt}, {kSlots, std::nullopt}};
  for (int i = 0; i < kMen * 64; ++i) grid.features[kPlaced + i] = {i / 64, i % 64};
  for (int i = 0; i < 6 * 64; ++i) grid.slots[kMoveSlot + i] = {i / 64, i % 64};
  return grid;
}

int Orientation(const State& state) {
  return Relative(state.mover, FileOf(state.King(state.mover)) < 4 ? 7 : 0);
}

template <PieceType kType>
Bitboard AttacksFrom(Square from, Bitboard occupied) {
  if constexpr (kType == kKnight) return KnightAttacks(from);
  if constexpr (kType == kBishop) return BishopAttacks(from, occupied);
  if constexpr (kType == kRook) return RookAttacks(from, occupied);
  if constexpr (kType == kQueen) return BishopAttacks(from, occupied) | RookAttacks(from, occupied);
  return KingAttacks(from);
}

int ManOf(const State& state, Piece piece) {
  return (piece.owner() == state.mover ? 0 : 6) + piece.type();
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
  FeatureWriter(const State& state, uint16_t* features) : state_(state), next_(features) {}

  uint16_t* Write(const Rules& rules) {
    const std::array<Reach, 2> reach = {ReachOf(state_.mover), ReachOf(Opponent(state_.mover))};
    AddSide(0, state_.mover, reach[0], reach[1].all);
    AddSide(1, Opponent(state_.mover), reach[1], reach[0].all);
    if (rules.HasHealth()) {
      AddDamage(state_.mover, reach[1].all);
      AddDamage(Opponent(state_.mover), reach[0].all);
    }
    AddIf(state_.clock >= 10, kClock + std::min(state_.clock / 10, 9) - 1);
    AddIf(state_.phase != Phase::kPlay, kPhase + static_cast<int>(state_.phase) - 1);
    if (state_.checkers != 0) {
      Add(kInCheck);
      AddIf(IsMated(rules, state_), kMated);
    }
    return next_;
  }

 private:
  // What one player attacks.
  struct Reach {
    std::array<Bitboard, 6> by_type;
    Bitboard all;
  };

  void Add(int feature) { *next_++ = static_cast<uint16_t>(feature); }
  // Without a branch, which would be mispredicted.
  void AddIf(bool present, int feature) {
    *next_ = static_cast<uint16_t>(feature);
    next_ += present ? 1 : 0;
  }

  int Man(Piece piece) const { return ManOf(state_, piece); }

  template <PieceType kType>
  Bitboard AttacksOf(Player player) const {
    Bitboard attacked = 0;
    for (const Square from : Squares(state_.Of(player, kType))) {
      attacked |= AttacksFrom<kType>(from, state_.Occupied());
    }
    return attacked;
  }

  Reach ReachOf(Player player) const {
    Reach reach{{PawnAttacks(player, state_.Of(player, kPawn)), AttacksOf<kKnight>(player),
                 AttacksOf<kBishop>(player), AttacksOf<kRook>(player), AttacksOf<kQueen>(player),
                 KingAttacks(state_.King(player))},
                0};
    for (const Bitboard attacked : reach.by_type) reach.all |= attacked;
    return reach;
  }

  void AddSide(int side, Player player, const Reach& reach, Bitboard enemy_reach) {
    const Bitboard enemies = state_.Of(Opponent(player));
    for (const Square victim : Squares(reach.all & enemies)) {
      const int row =
          kThreat + Man(state_.squares[victim]) * 12 + (Has(enemy_reach, victim) ? 1 : 0);
      for (const PieceType type : kPieceTypes)
        AddIf(Has(reach.by_type[type], victim), row + 2 * type);
    }
    const std::array<Bitboard, 6> checking = CheckingSquares(state_, player);
    for (const PieceType type : {kKnight, kBishop, kRook, kQueen}) {
      const Bitboard checks = reach.by_type[type] & checking[type] & ~state_.Of(player);
      AddIf(checks != 0,
            kCanCheck + (side * 6 + type) * 2 + ((checks & ~enemy_reach) != 0 ? 1 : 0));
    }
    Add(kFlights + side * 9 + Count(reach.by_type[kKing] & ~state_.Of(player) & ~enemy_reach));
    AddIf((state_.castling & state_.Of(player)) != 0, kCastling + side);
  }

  void AddDamage(Player player, Bitboard enemy_reach) {
    for (const Square square : Squares(state_.Of(player))) {
      const Piece piece = state_.squares[square];
      AddIf(piece.damage() > 0, kDamage + Man(piece) * 14 + piece.damage() - 1);
      AddIf(piece.damage() > 0 && Has(enemy_reach, square), kDamagedThreatened + Man(piece));
    }
  }

  const State& state_;
  uint16_t* next_;
};

// For everything but a plain move, en passant and queening.
PolicyKey KeyOfRareAction(Action action, int orientation) {
  const int from_file = FileOf(action.from() ^ orientation);
  const int to_file = FileOf(action.to() ^ orientation);
  const auto kind = static_cast<int>(action.kind());
  int slot = kPreparationSlot + kind - static_cast<int>(ActionKind::kKeep);
  if (action.IsPromotion()) {
    slot = kUnderpromotionSlot + (action.Promotion() - kKnight) * 8 + to_file;
  } else if (action.kind() == ActionKind::kCastle) {
    slot = kCastleSlot + (action.to() > action.from() ? 1 : 0);
  } else if (action.kind() == ActionKind::kSwap) {
    slot = kSwapSlot + std::min(from_file, to_file) * 8 + std::max(from_file, to_file);
  }
  return {static_cast<uint16_t>(slot), static_cast<uint16_t>(kKindClass + kind)};
}

}  // namespace

const Encoding& BoardEncoding() {
  static const Encoding encoding = [] {
    std::vector<int16_t> groups(kFeatures, -1);
    for (int16_t man = 0; man < kMen; ++man) {
      std::fill_n(&groups[kPlaced + man * 64], 64, man);
      std::fill_n(&groups[kThreat + man * 12], 12, kMen + man);
      std::fill_n(&groups[kDamage + man * 14], 14, 2 * kMen + man);
    }
    return Encoding{"board", 1, kFeatures, kSlots, kClasses, std::move(groups), BoardGrid()};
  }();
  return encoding;
}

int EncodeFeatures(const Rules& rules, const State& state, uint16_t* features) {
  const int orientation = Orientation(state);
  int count = 0;
  for (const Square square : Squares(state.Occupied())) {
    features[count++] = Placed(state, state.squares[square], square ^ orientation);
  }
  return count + EncodeOtherFeatures(rules, state, features + count);
}

ALEA_CLONED void UpdatePlacement(const State& state, Placement& seen, Features& added,
                                 Features& removed) {
  const int orientation = Orientation(state);
  size_t adds = 0;
  size_t removals = 0;
  for (const Square square : Squares(Differences(seen, state.squares))) {
    added[adds] = Placed(state, state.squares[square], square ^ orientation);
    adds += state.squares[square].empty() ? 0 : 1;
    removed[removals] = Placed(state, seen[square], square ^ orientation);
    removals += seen[square].empty() ? 0 : 1;
  }
  added.resize(adds);
  removed.resize(removals);
  seen = state.squares;
}

ALEA_CLONED int EncodeOtherFeatures(const Rules& rules, const State& state, uint16_t* features) {
  return static_cast<int>(FeatureWriter(state, features).Write(rules) - features);
}

ALEA_CLONED void EncodeActions(const State& state, std::span<const Action> actions,
                               PolicyKey* keys) {
  const int orientation = Orientation(state);
  const Bitboard attacked = state.AttackedBy(Opponent(state.mover), state.Occupied());
  const std::array<Bitboard, 6> checking = CheckingSquares(state, state.mover);
  const int in_check = state.checkers != 0 ? 1 : 0;
  for (const Action action : actions) {
    if (action.kind() != ActionKind::kMove && action.kind() != ActionKind::kEnPassant &&
        action.kind() != ActionKind::kPromoteQueen) {
      *keys++ = KeyOfRareAction(action, orientation);
      continue;
    }
    const Square to = action.to();
    const PieceType mover = state.squares[action.from()].type();
    const Piece victim = state.squares[DefenderSquare(state, action)];
    const auto facts =
        static_cast<int>((attacked >> to & 1) | (attacked >> action.from() & 1) << 1 |
                         (checking[mover] >> to & 1) << 2);
    const int action_class =
        (mover * 7 + victim.type()) * 32 + facts + in_check * 8 + (victim.damage() > 0 ? 16 : 0);
    *keys++ = {static_cast<uint16_t>(kMoveSlot + mover * 64 + (to ^ orientation)),
               static_cast<uint16_t>(action_class)};
  }
}

}  // namespace alea::chess
