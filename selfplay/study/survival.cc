#include "alea/selfplay/study/survival.h"

#include <fmt/format.h>

#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/results.h"

namespace alea {

RunProgress EndOfRun(const Variant& variant, const v1::Game& game) {
  return variant.As<RunView>()->Progress(*Replay(variant, game, [](const Position&, int, Step) {}));
}

std::vector<Figure> SurvivalFigures(std::span<const RunProgress> runs) {
  std::vector<Figure> figures;
  for (int floor = 1; !runs.empty() && floor <= runs[0].floors; ++floor) {
    std::vector<Cluster> dungeons(runs.size() / kGamesPerStart, {.games = kGamesPerStart});
    for (size_t run = 0; run < runs.size(); ++run) {
      dungeons[run / kGamesPerStart].points += runs[run].floors_survived >= floor ? 1 : 0;
    }
    figures.push_back(
        {Topic::kSurvival, fmt::format("floor {}", floor), ShareOf(dungeons), std::ssize(runs)});
  }
  return figures;
}

}  // namespace alea
