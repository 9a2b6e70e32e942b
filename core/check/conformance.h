#pragma once

// What must hold of every game, built in or registered. A check that fails throws an `Error` that
// names the promise and the position.

#include <cstdint>
#include <memory>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/game/variant.h"

namespace alea {

// Odds sum to one, outcomes differ in text and hash, shared outcomes agree, text reads back, and
// the net's inputs are in range. A finished position has a reason and no action.
void CheckPosition(const Variant& variant, const Position& position);

// Checks that the stored rules read back, and every position of some random games. Both searches
// must return a legal action; they take turns with the game's evaluators, and `net` if it is given.
// Returns the number of positions.
int64_t CheckVariant(const Variant& variant, int games, uint64_t seed,
                     const std::shared_ptr<const SparseNet>& net = nullptr);

}  // namespace alea
