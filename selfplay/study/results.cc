#include "alea/selfplay/study/results.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/referee.h"

namespace alea {
namespace {

using Starts = std::span<const StartSummary>;
using Drawn = std::span<const size_t>;
using GameTest = std::function<bool(const GameSummary&)>;

// An expected score of 25%.
constexpr float kLosingValue = -0.5f;

double CoefficientOf(Starts starts) {
  LuckFit fit;
  for (const StartSummary& start : starts) {
    for (const GameSummary& game : start.games) fit.Add({game.points, game.luck});
  }
  return fit.Coefficient();
}

// The share of the games `among` which `counts`.
Figure ShareFigure(Topic topic, const std::string& subject, Starts starts, double design_effect,
                   const GameTest& counts, const GameTest& among) {
  std::vector<Cluster> clusters;
  int64_t games = 0;
  for (const StartSummary& start : starts) {
    Cluster& cluster = clusters.emplace_back();
    for (const GameSummary& game : start.games) {
      cluster.points += among(game) && counts(game) ? 1 : 0;
      cluster.games += among(game) ? 1 : 0;
    }
    games += std::llround(cluster.games);
  }
  return {topic, subject, ShareOf(clusters, design_effect), games};
}

std::vector<double> PliesOf(Starts starts, Drawn drawn) {
  std::vector<double> plies;
  for (const size_t start : drawn) {
    for (const GameSummary& game : starts[start].games) plies.push_back(game.plies);
  }
  return plies;
}

double MeanOf(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value;
  return sum / std::ssize(values);
}

double CovarianceOf(std::span<const double> a, std::span<const double> b) {
  const double mean = MeanOf(a);
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - mean) * b[i];
  return sum / (std::ssize(a) - 1);
}

double QuantileOf(std::vector<double> values, double share) {
  const auto at = values.begin() + static_cast<int64_t>(share * std::ssize(values));
  std::ranges::nth_element(values, at);
  return *at;
}

struct VarianceShares {
  double setup;
  double dice;
};

// A one-way analysis of variance. Luck has the same mean at every start, so taking it out leaves
// the variance between the starts alone and makes it easier to see. NaN if all results are equal.
VarianceShares SharesOf(Starts starts, Drawn drawn, double coefficient) {
  std::vector<double> points;
  std::vector<double> lucks;
  std::vector<double> means;
  double within = 0;
  for (const size_t start : drawn) {
    std::array<double, kGamesPerStart> adjusted{};
    for (size_t i = 0; i < adjusted.size(); ++i) {
      points.push_back(starts[start].games[i].points);
      lucks.push_back(starts[start].games[i].luck);
      adjusted[i] = points.back() - coefficient * lucks.back();
    }
    means.push_back(MeanOf(adjusted));
    within += CovarianceOf(adjusted, adjusted) / std::ssize(drawn);
  }
  const double total = CovarianceOf(points, points);
  if (total < 1e-9) return {NAN, NAN};
  const double between = CovarianceOf(means, means) - within / kGamesPerStart;
  const double luck = CovarianceOf(lucks, lucks);
  const double explained = luck > 0 ? std::pow(CovarianceOf(points, lucks), 2) / luck : 0;
  return {between / total, explained / total};
}

bool HasOneStart(Starts starts) {
  return std::ranges::all_of(starts, [&](auto& start) { return start.start == starts[0].start; });
}

}  // namespace

GameSummary GameSummary::Of(const v1::Game& game) {
  const double points = WhitePointsOf(game);
  const auto winner_was_losing = [&](float white_value) {
    return (2 * points - 1) * white_value < kLosingValue;
  };
  return {.points = points,
          .luck = WhiteLuckOf(game),
          .plies = game.actions_size(),
          .reason = std::string(game.reason()),
          .searched = !game.white_values().empty(),
          .comeback = std::ranges::any_of(game.white_values(), winner_was_losing)};
}

Adjustment WhiteScoreOf(Starts starts, double design_effect) {
  std::vector<LuckSample> samples;
  for (const StartSummary& start : starts) {
    LuckSample& sample = samples.emplace_back();
    for (const GameSummary& game : start.games) {
      sample.score += game.points / kGamesPerStart;
      sample.luck += game.luck / kGamesPerStart;
    }
  }
  return AdjustForLuck(samples, kGamesPerStart, design_effect);
}

std::vector<Figure> ResultFigures(Starts starts, bool refereed, double design_effect) {
  const int64_t games = std::ssize(starts) * kGamesPerStart;
  const Adjustment score = WhiteScoreOf(starts, design_effect);
  std::vector<Figure> figures = {{Topic::kWhiteScore, "raw", score.raw, games},
                                 {Topic::kWhiteScore, "adjusted", score.adjusted, games}};

  const GameTest any = [](const GameSummary&) { return true; };
  const GameTest drawn = [](const GameSummary& game) { return game.points == 0.5; };
  figures.push_back(ShareFigure(Topic::kDraws, "", starts, design_effect, drawn, any));
  std::set<std::string> causes;
  for (const StartSummary& start : starts) {
    for (const GameSummary& game : start.games) {
      if (drawn(game)) causes.insert(game.reason);
    }
  }
  for (const std::string& cause : causes) {
    const auto caused = [&](auto& game) { return drawn(game) && game.reason == cause; };
    figures.push_back(ShareFigure(Topic::kDrawsByCause, cause, starts, design_effect, caused, any));
  }
  figures.push_back(ShareFigure(Topic::kComebacks, "", starts, design_effect,
                                &GameSummary::comeback,
                                [&](auto& game) { return game.searched && !drawn(game); }));

  const auto add = [&](Topic topic, const char* subject, const std::function<double(Drawn)>& of) {
    figures.push_back({topic, subject, Bootstrap(starts.size(), of, design_effect), games});
  };
  add(Topic::kLength, "mean", [&](Drawn some) { return MeanOf(PliesOf(starts, some)); });
  for (const auto& [name, share] : {std::pair{"p10", 0.1}, {"median", 0.5}, {"p90", 0.9}}) {
    add(Topic::kLength, name, [&](Drawn some) { return QuantileOf(PliesOf(starts, some), share); });
  }
  const double coefficient = CoefficientOf(starts);
  const bool one_start = HasOneStart(starts);
  add(Topic::kSetupShare, "",
      [&](Drawn some) { return one_start ? 0 : SharesOf(starts, some, coefficient).setup; });
  // By chance the estimate can fall below 0. It is then moved up with its interval's whole reach.
  Estimate& setup = figures.back().estimate;
  setup.high -= std::min(setup.value, 0.0);
  for (double* share : {&setup.value, &setup.low, &setup.high})
    *share = std::clamp(*share, 0.0, 1.0);
  if (refereed) {
    add(Topic::kDiceShare, "",
        [&](Drawn some) { return SharesOf(starts, some, coefficient).dice; });
  }
  std::erase_if(
      figures, [](auto& figure) { return figure.games == 0 || std::isnan(figure.estimate.value); });
  return figures;
}

std::vector<std::string> SuspectStarts(Starts starts, size_t most) {
  if (HasOneStart(starts)) return {};
  const double coefficient = CoefficientOf(starts);
  std::map<std::string, Cluster> leads;
  for (const StartSummary& start : starts) {
    for (const GameSummary& game : start.games) {
      leads[start.start].points += game.points - coefficient * game.luck - 0.5;
      leads[start.start].games += 1;
    }
  }
  std::multimap<double, std::string, std::greater<>> ranked;
  // The games added make a start that was seen more often the better guess.
  for (const auto& [start, lead] : leads) {
    ranked.emplace(std::abs(lead.points) / (lead.games + kGamesPerStart), start);
  }
  std::vector<std::string> suspects;
  for (const auto& [lead, start] : ranked) {
    if (suspects.size() < most) suspects.push_back(start);
  }
  return suspects;
}

}  // namespace alea
