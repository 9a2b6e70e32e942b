#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "alea/core/games/chess/state.h"
#include "alea/core/games/fairy/spec.h"

namespace alea::fairy {

// A type of piece with its owner: twice the type, and 1 more for Black.
using Man = uint8_t;
inline constexpr Man kNoMan = 2 * kMaxTypes;
constexpr Man MakeMan(Player owner, int type) { return static_cast<Man>(2 * type + Index(owner)); }
constexpr int TypeOf(Man man) { return man / 2; }
constexpr Player OwnerOf(Man man) { return static_cast<Player>(man % 2); }

inline constexpr uint8_t kNoSquare = 127;
using chess::Phase;

// How many dice show each type, in four bits each.
class Dice {
 public:
  Dice() = default;
  static Dice One(int type) { return Dice(uint64_t{1} << 4 * type); }

  int Of(int type) const { return static_cast<int>(counts_ >> 4 * type & 15); }
  int size() const { return static_cast<int>(counts_ * kOnes >> 60); }
  bool empty() const { return counts_ == 0; }
  uint64_t bits() const { return counts_; }
  Types Shown() const {
    Types types = 0;
    for (uint64_t left = counts_; left != 0; left &= left - 1)
      types |= Types{1} << std::countr_zero(left) / 4;
    return types;
  }
  // No count reaches 8, so a borrow shows in its top bit.
  bool Includes(Dice other) const {
    return (((counts_ | 8 * kOnes) - other.counts_) & 8 * kOnes) == 8 * kOnes;
  }

  friend Dice operator+(Dice a, Dice b) { return Dice(a.counts_ + b.counts_); }
  // `a` must include `b`.
  friend Dice operator-(Dice a, Dice b) { return Dice(a.counts_ - b.counts_); }
  friend bool operator==(Dice, Dice) = default;

 private:
  static constexpr uint64_t kOnes = 0x1111111111111111;

  explicit Dice(uint64_t counts) : counts_(counts) {}

  uint64_t counts_ = 0;
};

// A square that a piece has just crossed, on which it can be taken en passant.
struct Crossing {
  uint8_t square;
  // Where it stands.
  uint8_t victim;
};
// Enough for a double step with each die, by both sides.
inline constexpr int kMaxCrossings = 2 * kMaxTurnDice;

struct State {
  ByColour<Set> by_owner{};
  std::array<Man, kMaxSquares> squares = Empty();
  // Four bits for each square.
  std::array<uint8_t, kMaxSquares / 2> wounds{};
  std::array<uint8_t, kNoMan> counts{};
  std::array<Crossing, kMaxCrossings> crossings{};
  uint64_t piece_hash = 0;
  // Of the pieces that reset the clock, which move little.
  uint64_t pawn_hash = 0;
  // Those that are left of this turn. None before the roll.
  Dice dice;
  // Actions since the game's start, for `rules.max_plies`.
  int32_t plies = 0;
  int32_t move_number = 1;
  // Moves since the last attack, or move of a piece that resets it.
  int32_t clock = 0;
  // A bit for the file of each partner that may still castle.
  ByColour<uint16_t> castling{};
  // The square of the king that they would castle with; valid while there are any.
  ByColour<uint8_t> castling_king{};
  ByColour<uint8_t> royal = {kNoSquare, kNoSquare};
  // How many each side has yet to give.
  ByColour<uint8_t> checks_left{};
  uint8_t crossing_count = 0;
  Player mover = Player::kWhite;
  Phase phase = Phase::kPlay;
  // The mover's royal piece was attacked when its turn began.
  bool in_check = false;

  Set Occupied() const { return by_owner[0] | by_owner[1]; }
  Set Of(Player player) const { return by_owner[Index(player)]; }
  Square Royal(Player player) const { return royal[Index(player)]; }
  // As a set, which is empty for a side without one.
  Set RoyalSet(Player player) const { return Bit(Royal(player)) & Of(player); }
  int DamageAt(Square square) const { return wounds[square / 2] >> square % 2 * 4 & 15; }
  std::span<const Crossing> Crossings() const { return {crossings.data(), crossing_count}; }

  // Covers all that repetition compares, and so not the counters.
  uint64_t Hash() const {
    uint64_t rest = Mix(castling[0] | uint64_t{castling[1]} << 12 | uint64_t{checks_left[0]} << 24 |
                        uint64_t{checks_left[1]} << 28 | static_cast<uint64_t>(phase) << 32 |
                        static_cast<uint64_t>(mover) << 34) +
                    dice.bits() * 0x9E3779B97F4A7C15;
    for (const auto [square, victim] : Crossings()) rest += Mix(~uint64_t{square} * 128 + victim);
    return piece_hash ^ rest;
  }

 private:
  static constexpr std::array<Man, kMaxSquares> Empty() {
    std::array<Man, kMaxSquares> empty{};
    empty.fill(kNoMan);
    return empty;
  }
};

}  // namespace alea::fairy
