#pragma once

#include "alea/core/game/variant.h"
#include "alea/training/targets/samples.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Replays a game into one sample for each ply. Throws `InputError` if it does not replay.
//
// The policy target is the search's, or the action played where there was no search. The value
// target is TD(`lambda`) over the search values, ending in the result, with each roll's luck taken
// out: that leaves its mean alone and removes most of its noise. In a run, each battle ends in
// its own result, mixed with what follows by the run's discount.
Samples SamplesOf(const Variant& variant, const v1::Game& game, float lambda);

// For a game against an opponent: only this side's moves and search values become targets.
void MarkLearner(Player learner, v1::Game& game);
// For a game whose every ply one search has valued. The agent's title replaces any such mark.
void MarkLabeller(const std::string& agent, v1::Game& game);

}  // namespace alea
