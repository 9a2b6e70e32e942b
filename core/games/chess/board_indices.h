#pragma once

// The numbers of the board's features, slots and classes, on which stored models depend. A side is
// 0 for the mover and 1 for the opponent, and a man is side * 6 + type. Squares are as the mover
// sees them.

#include "alea/core/game/encoding.h"
#include "alea/core/games/chess/state.h"

namespace alea::chess::indices {

inline constexpr int kMen = 12;

// Where each block of features starts.
inline constexpr int kPlaced = 0;                               // man, square
inline constexpr int kThreat = kPlaced + kMen * 64;             // victim, attacker's type, defended
inline constexpr int kDamage = kThreat + kMen * 6 * 2;          // man, damage - 1
inline constexpr int kDamagedThreatened = kDamage + kMen * 14;  // man
inline constexpr int kCanCheck = kDamagedThreatened + kMen;     // man, from a safe square
inline constexpr int kFlights = kCanCheck + kMen * 2;           // side, the king's safe steps
inline constexpr int kCastling = kFlights + 2 * 9;              // side
inline constexpr int kClock = kCastling + 2;                    // tens of plies, from 1
inline constexpr int kPhase = kClock + 9;                       // phase, from 1
inline constexpr int kInCheck = kPhase + 3;
inline constexpr int kMated = kInCheck + 1;
inline constexpr int kFeaturesOfVersion1 = kMated + 1;

inline constexpr int kBuckets = 8;
inline constexpr int kBucket = kFeaturesOfVersion1;   // pieces in fours
inline constexpr int kColoured = kBucket + kBuckets;  // the mover's colour, man
inline constexpr int kPassed = kColoured + 2 * kMen;  // side, square
inline constexpr int kSiege = kPassed + 2 * 64;       // side, by a queen, squares from 1
inline constexpr int kMobility = kSiege + 2 * 2 * 8;  // side, knight to queen, level
inline constexpr int kLeanFeatures = kMobility + 2 * 4 * 8;

inline constexpr int kMenaced = kLeanFeatures;           // man, grave, defended, square
inline constexpr int kLoose = kMenaced + kMen * 4 * 64;  // man, square
inline constexpr int kWounded = kLoose + kMen * 64;      // man, on its last health, square
inline constexpr int kFeatures = kWounded + kMen * 2 * 64;

// Policy slots.
inline constexpr int kMoveSlot = 0;                              // type, destination
inline constexpr int kUnderpromotionSlot = kMoveSlot + 6 * 64;   // new type, file
inline constexpr int kCastleSlot = kUnderpromotionSlot + 3 * 8;  // short
inline constexpr int kSwapSlot = kCastleSlot + 2;                // file, file
inline constexpr int kPreparationSlot = kSwapSlot + 64;          // keep, exchange, pass
inline constexpr int kSlotsOfVersion1 = kPreparationSlot + 3;

// Second slots.
inline constexpr int kOriginSlot = kSlotsOfVersion1;       // type, origin
inline constexpr int kLandingSlot = kOriginSlot + 6 * 64;  // the file of a king that has castled
inline constexpr int kSlots = kLandingSlot + 8;

// Classes of action. A move's is: mover, victim, and five yes-or-no facts.
inline constexpr int kKindClass = 6 * 7 * 32;  // by `ActionKind`, for all but moves and queening
inline constexpr int kClassesOfVersion1 = kKindClass + 11;

// Second classes.
inline constexpr int kTacticClass = kClassesOfVersion1;  // mover, exchange, escape, threat
inline constexpr int kClasses = kTacticClass + 6 * 9 * 4 * 4;

// What to combine a square with by exclusive or, to see it as the mover does: from its own side,
// and mirrored so that its king stands on files e to h.
inline int Orientation(const State& state) {
  return Relative(state.mover, FileOf(state.King(state.mover)) < 4 ? 7 : 0);
}

}  // namespace alea::chess::indices

namespace alea::chess {

const Encoding& BoardEncoding();

}  // namespace alea::chess
