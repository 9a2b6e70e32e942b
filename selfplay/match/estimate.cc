#include "alea/selfplay/match/estimate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace alea {
namespace {

constexpr int kResamples = 1000;

// Student's quantile, by the first terms of its expansion around the normal one.
double T95(double freedom) {
  return kZ95 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
}

}  // namespace

double EloOf(double score) {
  const double bounded = std::clamp(score, 0.001, 0.999);
  return 400 * std::log10(bounded / (1 - bounded));
}

Estimate EloOf(const Estimate& score) {
  return {EloOf(score.value), EloOf(score.low), EloOf(score.high)};
}

double ScoreOf(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

Share ShareOf(std::span<const Cluster> clusters) {
  double points = 0;
  double games = 0;
  double count = 0;
  for (const Cluster& cluster : clusters) {
    points += cluster.points;
    games += cluster.games;
    count += cluster.games > 0 ? 1 : 0;
  }
  if (games == 0) return {{0.5, 0, 1}};
  const double size = games / count;
  double squares = 0;
  for (const Cluster& cluster : clusters) {
    squares += std::pow((cluster.points - cluster.games * points / games) / size, 2);
  }
  const double share = std::clamp(points / games, 0.0, 1.0);
  if (count < 2) return {{share, 0, 1}, 1};

  // Half a cluster of independent games is mixed in, so equal results never pass for certainty.
  const double dispersion = (squares + 0.125 / size) / ((count - 1) * share * (1 - share) + 0.125);
  const double worth = count / dispersion;
  const double pull = std::pow(T95(count - 1), 2) / worth;
  const double centre = (share + pull / 2) / (1 + pull);
  const double margin = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {{share, std::clamp(centre - margin, 0.0, share), std::clamp(centre + margin, share, 1.0)},
          worth};
}

Estimate Bootstrap(size_t count, const std::function<double(std::span<const size_t>)>& statistic) {
  std::vector<size_t> drawn(count);
  std::iota(drawn.begin(), drawn.end(), 0);
  const double value = statistic(drawn);
  Rng rng(count);
  std::vector<double> values;
  for (int i = 0; i < kResamples; ++i) {
    for (size_t& cluster : drawn) cluster = rng.Below(count);
    if (const double resampled = statistic(drawn); !std::isnan(resampled)) {
      values.push_back(resampled);
    }
  }
  if (values.empty()) return {value, value, value};
  std::ranges::sort(values);
  const size_t tail = values.size() / 40;
  return {value, std::min(value, values[tail]), std::max(value, values[values.size() - 1 - tail])};
}

}  // namespace alea
