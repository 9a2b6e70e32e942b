#pragma once

// The settings that follow from a run's budget and game. A larger net learns more from much data,
// and less from little.

#include "alea/core/eval/model.h"
#include "alea/core/rules/settings.h"

namespace alea {

// Adds the recipe's `net` keys that `settings` lacks, for a net that will learn from about so many
// `positions`. With a model to `start` from they are at least that model's, and a key that
// contradicts it is refused.
void ChooseNet(double positions, const Encoding& encoding, const Model* start, Settings& settings);

// Likewise the `train` keys that depend on the game, for self-play. Call it after `ChooseNet`.
void ChooseTraining(double positions, const Variant& variant, Settings& settings);

// About how many a run of self-play gives.
inline double PositionsOfGames(double games) { return 120 * games; }
inline double PositionsOfCpuSeconds(double seconds) { return 10'000 * seconds; }

}  // namespace alea
