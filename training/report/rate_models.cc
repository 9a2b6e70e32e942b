#include "alea/training/report/rate_models.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "alea/selfplay/match/match.h"
#include "alea/selfplay/match/ratings.h"
#include "alea/selfplay/match/referee.h"

namespace alea {
namespace {

// Player 0 is the fixed opponent, and the models follow in order.
std::vector<Pairing> ScheduleOf(std::span<const RunSummary> runs) {
  std::vector<Pairing> schedule;
  size_t player = 1;
  for (size_t run = 0; run < runs.size(); ++run) {
    const size_t first = player;
    for (const CurvePoint& point : runs[run].points) {
      schedule.push_back({player, 0});
      if (player > first) schedule.push_back({player, player - 1});
      if (run > 0) {
        const std::vector<CurvePoint>& others = runs[run - 1].points;
        const auto nearest = std::ranges::min_element(others, {}, [&](const CurvePoint& other) {
          return std::abs(other.games - point.games);
        });
        schedule.push_back({player, first - (others.end() - nearest)});
      }
      ++player;
    }
  }
  return schedule;
}

}  // namespace

int64_t RateModels(std::span<RunSummary> runs, const RatingOptions& options,
                   const std::stop_token& stop, const std::function<void(double)>& progress) {
  const Variant& variant = *runs.front().variant;
  // All at once, since a run that is learning may delete its older models.
  std::vector<AgentSpec> players = {MakeAgent(options.opponent, variant, options.context)};
  for (const RunSummary& run : runs) {
    for (const CurvePoint& point : run.points) {
      SearchAgentConfig search = options.search;
      search.eval = std::filesystem::absolute(point.file).string();
      players.push_back(MakeAgent(AgentConfig(search), variant, options.context));
    }
  }
  const AgentSpec referee =
      MakeAgent(DefaultReferee({&players.back()}, variant), variant, options.context);

  std::vector<Pairing> schedule = ScheduleOf(runs);
  int64_t games = 0;
  for (size_t i = 0; i < schedule.size(); ++i) {
    Pairing& pairing = schedule[i];
    const MatchScore score = PlayMatch(
        {variant, players[pairing.first], players[pairing.second], options.games,
         Mix(Mix(options.seed) + i), options.threads, &referee},
        stop, [&](const MatchScore& now) {
          progress((i + static_cast<double>(now.games()) / options.games) / schedule.size());
        });
    if (score.interrupted) return games;
    pairing.games = static_cast<double>(score.games());
    pairing.score = score.luck.adjusted;
    games += score.games();
  }

  const std::vector<Estimate> ratings = FitRatings(schedule, players.size());
  auto rating = ratings.begin();
  for (RunSummary& run : runs) {
    for (CurvePoint& point : run.points) point.elo = *++rating;
  }
  return games;
}

}  // namespace alea
