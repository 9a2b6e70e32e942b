#pragma once

// The board as a net sees it: from the mover's side, mirrored so that the mover's king stands on
// files e to h.

#include <array>
#include <cstdint>
#include <span>

#include "alea/core/game/encoding.h"
#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/chess/state.h"
#include "alea/core/util/fixed_list.h"

namespace alea::chess {

// 64 pieces, each with damage, a threat to its damage and 8 threats of its own, and the rest.
inline constexpr int kMaxBoardFeatures = 768;

const Encoding& BoardEncoding();

// Both kings must be on the board.
int EncodeFeatures(const Rules& rules, const State& state, uint16_t* features);

// The same features in two parts, for incremental updates; see `Incremental`.
using Placement = std::array<Piece, 64>;
using Features = FixedList<uint16_t, kMaxBoardFeatures>;
inline constexpr int kBoardViews = 4;
inline int ViewOf(const State& state) {
  return 2 * Index(state.mover) + (FileOf(state.King(state.mover)) < 4 ? 1 : 0);
}
void UpdatePlacement(const State& state, Placement& seen, Features& added, Features& removed);
int EncodeOtherFeatures(const Rules& rules, const State& state, uint16_t* features);

void EncodeActions(const State& state, std::span<const Action> actions, PolicyKey* keys);

}  // namespace alea::chess
