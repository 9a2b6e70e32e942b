#pragma once

// The board as a net sees it: from the mover's side, mirrored so that the mover's king stands on
// files e to h.

#include <array>
#include <cstdint>

#include "alea/core/games/chess/board_indices.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"
#include "alea/core/util/fixed_list.h"

namespace alea::chess {

// 64 pieces, each with its place, its colour, four inputs of damage and danger and 6 threats
// against it, and the rest.
inline constexpr int kMaxBoardFeatures = 64 * 13 + 64;

// The features come in two parts, for incremental updates; see `Incremental`.
using Placement = std::array<Piece, 64>;
using Features = FixedList<uint16_t, kMaxBoardFeatures>;
inline constexpr int kBoardViews = 4;
inline int ViewOf(const State& state) {
  return 2 * Index(state.mover) + (FileOf(state.King(state.mover)) < 4 ? 1 : 0);
}
void UpdatePlacement(const State& state, Placement& seen, Features& added, Features& removed);

// What the inputs take from the rules' odds.
struct OddsSketch {
  explicit OddsSketch(const Rules& rules);

  // White's figures differ from Black's, so a net must see whose it has.
  bool colours_differ;
  // By the bits of a piece, a bit for each type whose attack is grave: at least as likely to slay
  // it as not or, where every attack slays, made by a cheaper piece.
  std::array<uint8_t, 256> grave_attackers{};
};

// The first lists the placement and then, unless a king is slain, what the second does. That needs
// both kings.
int EncodeFeatures(const Rules& rules, const OddsSketch& odds, const State& state,
                   uint16_t* features);
int EncodeOtherFeatures(const Rules& rules, const OddsSketch& odds, const State& state,
                        uint16_t* features);

}  // namespace alea::chess
