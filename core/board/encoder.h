#pragma once

// The board as a net sees it: from the mover's side, mirrored so that the mover's king stands on
// files e to h.

#include <cstdint>
#include <span>

#include "alea/core/board/action.h"
#include "alea/core/board/rules.h"
#include "alea/core/board/state.h"
#include "alea/core/game/encoding.h"

namespace alea::board {

// 64 pieces, each with damage, a threat to its damage and 8 threats of its own, and the rest.
inline constexpr int kMaxBoardFeatures = 768;

const Encoding& BoardEncoding();

// Both kings must be on the board.
int EncodeFeatures(const Rules& rules, const State& state, uint16_t* features);
void EncodeActions(const State& state, std::span<const Action> actions, PolicyKey* keys);

}  // namespace alea::board
