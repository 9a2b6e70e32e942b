#pragma once

// Figures for runs through a dungeon.

#include <span>
#include <vector>

#include "alea/core/game/run_view.h"
#include "alea/selfplay/study/findings.h"
#include "alea/v1/record.pb.h"

namespace alea {

// `game` must be a run.
RunProgress EndOfRun(const Variant& variant, const v1::Game& game);

// One for each floor, and none without runs. Each `kGamesPerStart` runs share a dungeon.
std::vector<Figure> SurvivalFigures(std::span<const RunProgress> runs);

}  // namespace alea
