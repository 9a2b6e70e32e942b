#pragma once

#include <array>
#include <cstdint>

#include "alea/core/game/encoding.h"
#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// The numbers of a game's features, slots and classes, on which stored models depend. They follow
// from the size of its board, its pieces' letters and whether it has dice, as the encoding's name
// says. A side is 0 for the mover and 1 for the opponent, and a man is here side * types + type.
struct Indices {
  explicit Indices(const Rules& rules);

  static constexpr int kBuckets = 8;

  int types;
  int cells;
  // By the mover and a square, its cell. Black sees the board flipped, unless both sides race the
  // same way.
  ByColour<std::array<uint8_t, kMaxSquares>> cell_of{};

  // Where each block of features starts.
  int placed;              // man, cell
  int threat;              // victim's man, attacker's type, defended
  int damage;              // man, damage - 1
  int damaged_threatened;  // man
  int can_check;           // man, from a square that is not attacked
  int can_uncover;         // man
  int scarce;              // man, 0 to 2 left
  int coloured;            // the mover's colour, man
  int flights;             // side, the royal piece's safe steps
  int castling;            // side
  int checks_left;         // side, checks
  int clock;               // tenths of its limit
  int phase;
  int in_check;
  int dice;          // type, dice that show it, from 1
  int armed_threat;  // victim's type, attacker's type
  int armed_check;   // type, with two dice
  int bucket;
  int menaced;  // man, defended, cell
  int wounded;  // man, cell

  // Slots and second slots.
  int move_slot;       // type, destination
  int promotion_slot;  // new type, destination
  int origin_slot;     // type, origin
  int other_slot;      // by `ActionKind`, and then one more for long castling

  // Classes and second classes.
  int kind_class;    // by `ActionKind`; before it: mover, victim, and four yes-or-no facts
  int tactic_class;  // mover, exchange, has another die, goes forwards

  Encoding encoding;

  int ManOf(Player mover, Man man) const {
    return (OwnerOf(man) == mover ? 0 : types) + TypeOf(man);
  }
};

}  // namespace alea::fairy
