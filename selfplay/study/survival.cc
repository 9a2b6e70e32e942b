#include "alea/selfplay/study/survival.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "alea/core/game/run_view.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/results.h"

namespace alea {
namespace {

// An item must have been held in this many dungeons.
constexpr size_t kLeastDungeons = 10;

// A floor that a hero entered.
struct Attempt {
  int floor;
  bool held;
  bool survived;
};

// Mantel and Haenszel's difference: heroes are compared within a floor, since those who come
// further hold more of everything.
double EffectOf(const std::vector<std::vector<Attempt>>& dungeons, std::span<const size_t> drawn,
                int floors) {
  // By floor, then by whether the item was held.
  std::vector<std::array<Cluster, 2>> counts(floors);
  for (const size_t dungeon : drawn) {
    for (const Attempt& attempt : dungeons[dungeon]) {
      counts[attempt.floor][attempt.held ? 1 : 0].points += attempt.survived ? 1 : 0;
      counts[attempt.floor][attempt.held ? 1 : 0].games += 1;
    }
  }
  double sum = 0;
  double weights = 0;
  for (const auto& [without, with] : counts) {
    if (without.games == 0 || with.games == 0) continue;
    const double weight = without.games * with.games / (without.games + with.games);
    sum += weight * (with.points / with.games - without.points / without.games);
    weights += weight;
  }
  return weights > 0 ? sum / weights : NAN;
}

std::optional<Figure> ItemFigure(std::span<const RunSummary> runs, const std::string& item) {
  std::vector<std::vector<Attempt>> dungeons(runs.size() / kGamesPerStart);
  std::set<size_t> holders;
  std::set<size_t> dungeons_held;
  for (size_t run = 0; run < runs.size(); ++run) {
    for (int floor = 0; floor < std::ssize(runs[run].items); ++floor) {
      const bool held = std::ranges::binary_search(runs[run].items[floor], item);
      dungeons[run / kGamesPerStart].push_back({floor, held, runs[run].floors_survived > floor});
      if (!held) continue;
      holders.insert(run);
      dungeons_held.insert(run / kGamesPerStart);
    }
  }
  if (dungeons_held.size() < kLeastDungeons) return std::nullopt;
  const Estimate effect = Bootstrap(dungeons.size(), [&](std::span<const size_t> drawn) {
    return EffectOf(dungeons, drawn, runs[0].floors);
  });
  if (std::isnan(effect.value)) return std::nullopt;
  return Figure{Topic::kItemEffects, item, effect, std::ssize(holders)};
}

}  // namespace

RunSummary RunSummary::Of(const Variant& variant, const v1::Game& game) {
  RunSummary run;
  const RunView& view = *variant.As<RunView>();
  const auto visit = [&](const Position& position, int, Step) {
    RunProgress now = view.Progress(position);
    if (std::ssize(run.items) <= now.floors_survived) run.items.push_back(std::move(now.items));
  };
  const RunProgress end = view.Progress(*Replay(variant, game, visit));
  run.floors = end.floors;
  run.floors_survived = end.floors_survived;
  return run;
}

std::vector<Figure> SurvivalFigures(std::span<const RunSummary> runs) {
  std::vector<Figure> figures;
  for (int floor = 1; floor <= runs[0].floors; ++floor) {
    std::vector<Cluster> dungeons(runs.size() / kGamesPerStart, {.games = kGamesPerStart});
    for (size_t run = 0; run < runs.size(); ++run) {
      dungeons[run / kGamesPerStart].points += runs[run].floors_survived >= floor ? 1 : 0;
    }
    figures.push_back(
        {Topic::kSurvival, fmt::format("floor {}", floor), ShareOf(dungeons), std::ssize(runs)});
  }
  std::set<std::string> items;
  for (const RunSummary& run : runs) {
    for (const std::vector<std::string>& held : run.items) items.insert(held.begin(), held.end());
  }
  for (const std::string& item : items) {
    if (std::optional<Figure> figure = ItemFigure(runs, item)) figures.push_back(*figure);
  }
  std::stable_sort(figures.begin() + runs[0].floors, figures.end(),
                   [](auto& a, auto& b) { return a.estimate.value > b.estimate.value; });
  return figures;
}

}  // namespace alea
