#pragma once

// Figures for runs through a dungeon.

#include <span>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/selfplay/study/findings.h"
#include "alea/v1/record.pb.h"

namespace alea {

struct RunSummary {
  int floors = 0;
  int floors_survived = 0;
  // The sorted items with which the hero entered each floor that was reached.
  std::vector<std::vector<std::string>> items;

  // `game` must be a run.
  static RunSummary Of(const Variant& variant, const v1::Game& game);
};

// Survival by floor and the effect of each item. Each `kGamesPerStart` runs share a dungeon.
std::vector<Figure> SurvivalFigures(std::span<const RunSummary> runs);

}  // namespace alea
