#include "alea/selfplay/match/estimate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace alea {
namespace {

constexpr int kResamples = 1000;

// Without this, Boost would compile and run everything in long double.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double T95(double freedom) {
  const boost::math::students_t_distribution<double, InDouble> t(std::max(freedom, 1.0));
  return quantile(t, 0.975);
}

Estimate Sum(const Estimate& a, const Estimate& b) {
  const double sum = a.value + b.value;
  return {sum, sum - std::hypot(a.value - a.low, b.value - b.low),
          sum + std::hypot(a.high - a.value, b.high - b.value)};
}

Estimate Difference(const Estimate& more, const Estimate& less) {
  return Sum(more, {-less.value, -less.high, -less.low});
}

double EloOf(double score) {
  const double bounded = std::clamp(score, 0.001, 0.999);
  return 400 * std::log10(bounded / (1 - bounded));
}

Estimate EloOf(const Estimate& score) {
  return {EloOf(score.value), EloOf(score.low), EloOf(score.high)};
}

double ScoreOf(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

Share ShareOf(std::span<const Cluster> clusters, double design_effect) {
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
  count /= design_effect;
  squares /= design_effect;
  if (count < 2) return {{share, 0, 1}, 1};

  // Half a cluster of independent games is mixed in, so equal results never pass for certainty.
  const double dispersion = (squares + 0.125 / size) / ((count - 1) * share * (1 - share) + 0.125);
  const double worth = count / dispersion;
  const double pull = std::pow(T95(count - 1), 2) / worth;
  const double centre = (share + pull / 2) / (1 + pull);
  const double margin = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {{share, std::clamp(centre - margin, 0.0, share), std::clamp(centre + margin, share, 1.0)},
          worth,
          count - 1};
}

Estimate Bootstrap(size_t count, const std::function<double(std::span<const size_t>)>& statistic,
                   double design_effect) {
  std::vector<size_t> drawn(count);
  std::iota(drawn.begin(), drawn.end(), 0);
  const double value = statistic(drawn);
  const double worth = std::max(2.0, std::round(static_cast<double>(count) / design_effect));
  drawn.resize(static_cast<size_t>(worth));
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
  // Tails of 2.5% would make the interval too narrow where the clusters are few.
  const double reach = std::sqrt(worth / (worth - 1)) * T95(worth - 1);
  const double share = cdf(boost::math::normal_distribution<double, InDouble>(), -reach);
  const auto tail = static_cast<size_t>(share * static_cast<double>(values.size()));
  return {value, std::min(value, values[tail]), std::max(value, values[values.size() - 1 - tail])};
}

}  // namespace alea
