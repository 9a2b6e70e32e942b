#include "alea/selfplay/match/luck.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace alea {
namespace {

// The coefficient fades in between these values of its squared t statistic. A steeper rise would
// itself add noise.
constexpr double kNoTrust = 4;
constexpr double kFullTrust = 16;
// Below this, a sum of squares is rounding error.
constexpr double kTiny = 1e-10;

double SquaresOf(std::span<const Cluster> clusters) {
  double mean = 0;
  for (const Cluster& cluster : clusters) mean += cluster.points / std::ssize(clusters);
  double squares = 0;
  for (const Cluster& cluster : clusters) squares += std::pow(cluster.points - mean, 2);
  return squares;
}

}  // namespace

void LuckFit::Add(LuckSample sample, double weight) {
  const auto [s, l] = sample;
  count_ += weight;
  s_ += weight * s;
  l_ += weight * l;
  ss_ += weight * s * s;
  sl_ += weight * s * l;
  ll_ += weight * l * l;
  sll_ += weight * s * l * l;
  ssll_ += weight * s * s * l * l;
}

double LuckFit::Coefficient() const {
  if (count_ < 2) return 0;
  const double mean = s_ / count_;
  const double covariation = sl_ - mean * l_;
  const double variation = ll_ - l_ * l_ / count_;
  const double noise = ssll_ - 2 * mean * sll_ + mean * mean * ll_;
  if (covariation < kTiny || variation < kTiny || noise < kTiny) return 0;
  const double trust = (covariation * covariation / noise - kNoTrust) / (kFullTrust - kNoTrust);
  return std::clamp(trust, 0.0, 1.0) * covariation / variation;
}

double LuckFit::SquaresAround(double centre) const {
  const double c = Coefficient();
  return ss_ - 2 * c * sl_ + c * c * ll_ - 2 * centre * (s_ - c * l_) + count_ * centre * centre;
}

Adjustment AdjustForLuck(std::span<const LuckSample> samples, int games, double design_effect) {
  LuckFit all;
  for (const LuckSample& sample : samples) all.Add(sample);
  const auto size = static_cast<double>(games);
  std::vector<Cluster> raw;
  std::vector<Cluster> adjusted;
  for (const LuckSample& sample : samples) {
    LuckFit others = all;
    others.Add(sample, -1);
    raw.push_back({size * sample.score, size});
    adjusted.push_back({size * (sample.score - others.Coefficient() * sample.luck), size});
  }
  const double left = SquaresOf(adjusted);
  return {.raw = ShareOf(raw, design_effect),
          .adjusted = ShareOf(adjusted, design_effect),
          .variance_ratio = left < kTiny ? 1 : SquaresOf(raw) / left,
          .coefficient = all.Coefficient()};
}

}  // namespace alea
