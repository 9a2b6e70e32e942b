#include "alea/selfplay/balance/surface.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace alea {
namespace {

constexpr double kNormal95 = 1.96;
// Standard deviations on the latent scale: of the surface's level, of what is peculiar to one
// agent, and of an agent's error a whole range away from the rules that it learned.
constexpr double kLevel = 2;
constexpr double kQuirk = 0.04;
constexpr double kStrangeRules = 0.3;
constexpr int kNewtonSteps = 3;

}  // namespace

SampleMean SampleMean::Of(std::span<const double> games) {
  const auto count = static_cast<double>(games.size());
  const double mean = std::reduce(games.begin(), games.end()) / std::max(count, 1.0);
  double squares = 0;
  for (const double game : games) squares += std::pow(game - mean, 2);
  return {mean, count > 1 ? squares / (count - 1) / count : 0, count};
}

Surface::Surface(std::span<const Dimension> dimensions, std::vector<Observation> observations,
                 bool is_share)
    : dimensions_(dimensions), observations_(std::move(observations)), is_share_(is_share) {
  const auto count = static_cast<double>(observations_.size());
  double games = 0;
  double spread = 0;
  double coins = 0;
  for (const Observation& seen : observations_) {
    const auto [value, variance, size] = seen.reading;
    games += size;
    spread += size * (size - 1) * variance;
    coins += (size > 1 ? size : 0) * value * (1 - value);
    if (!is_share) centre_ += value / count;
  }
  if (is_share) {
    dispersion_ = std::clamp((spread + 1) / (coins + 1), 0.01, 20.0);
  } else {
    double squares = spread / games / (games / count);
    for (const Observation& seen : observations_) {
      squares += std::pow(seen.reading.value - centre_, 2) / count;
    }
    scale_ = std::max(std::sqrt(squares), 1e-6);
    dispersion_ = std::max(spread / games / (scale_ * scale_), 1e-4);
  }

  fitted_.assign(observations_.size(), 0);
  const auto settle = [&] {
    for (int step = 0; step < (is_share ? kNewtonSteps : 1); ++step) {
      Linearise();
      Fit();
    }
  };
  settle();
  std::pair<double, Shape> best = {-HUGE_VAL, shape_};
  for (const double slope : {1, 5}) {
    for (const double bend : {0.15, 0.5, 1.5}) {
      for (const double reach : {0.25, 0.7}) {
        shape_ = {slope, bend, reach};
        if (const double evidence = Fit(); evidence > best.first) best = {evidence, shape_};
      }
    }
  }
  shape_ = best.second;
  Fit();
  settle();
}

double Surface::Kernel(const Levels& a, const Levels& b) const {
  double along = 0;
  double squares = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const Dimension& key = dimensions_[i];
    const double distance = key.Distance(a[i], b[i]);
    along += key.ordered ? (key.Place(a[i]) - 0.5) * (key.Place(b[i]) - 0.5) : (1 - distance) / 4;
    squares += distance * distance;
  }
  return kLevel * kLevel + shape_.slope * shape_.slope * along +
         shape_.bend * shape_.bend * std::exp(-squares / (2 * shape_.reach * shape_.reach));
}

std::vector<double> Surface::Covariances(const Levels& levels) const {
  std::vector<double> covariances(observations_.size());
  std::ranges::transform(observations_, covariances.begin(),
                         [&](const Observation& seen) { return Kernel(levels, seen.levels); });
  return covariances;
}

double Surface::Latent(std::span<const double> covariances) const {
  return std::inner_product(covariances.begin(), covariances.end(), weights_.begin(), 0.0);
}

double Surface::Explained(std::span<const double> covariances) const {
  const Eigen::Index size = std::ssize(covariances);
  Eigen::VectorXd solved = Eigen::VectorXd::Map(covariances.data(), size);
  Eigen::MatrixXd::Map(factor_.data(), size, size)
      .triangularView<Eigen::Lower>()
      .solveInPlace(solved);
  return solved.squaredNorm();
}

double Surface::Value(double latent) const {
  return is_share_ ? 1 / (1 + std::exp(-latent)) : centre_ + scale_ * latent;
}

void Surface::Linearise() {
  responses_.clear();
  noise_.clear();
  for (size_t i = 0; i < observations_.size(); ++i) {
    const SampleMean& reading = observations_[i].reading;
    if (!is_share_) {
      responses_.push_back((reading.value - centre_) / scale_);
      noise_.push_back(dispersion_ / reading.games);
      continue;
    }
    const double latent = std::clamp(fitted_[i], -4.0, 4.0);
    const double slope = Value(latent) * (1 - Value(latent));
    responses_.push_back(latent + (reading.value - Value(latent)) / slope);
    noise_.push_back(dispersion_ / (reading.games * slope));
  }
}

double Surface::Fit() {
  const Eigen::Index size = std::ssize(observations_);
  Eigen::MatrixXd covariance(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    const Observation& seen = observations_[i];
    for (Eigen::Index j = 0; j <= i; ++j) {
      const bool same_agent = seen.agent >= 0 && seen.agent == observations_[j].agent;
      covariance(i, j) =
          Kernel(seen.levels, observations_[j].levels) + (same_agent ? kQuirk * kQuirk : 0);
    }
    covariance(i, i) += noise_[i] + std::pow(kStrangeRules * seen.strangeness, 2);
  }
  const Eigen::LLT<Eigen::MatrixXd> solver(covariance);
  const Eigen::VectorXd responses = Eigen::VectorXd::Map(responses_.data(), size);
  const Eigen::VectorXd weights = solver.solve(responses);
  weights_.assign(weights.begin(), weights.end());
  factor_.assign(solver.matrixLLT().data(), solver.matrixLLT().data() + size * size);
  for (Eigen::Index i = 0; i < size; ++i) fitted_[i] = responses_[i] - noise_[i] * weights_[i];
  return -responses.dot(weights) / 2 - solver.matrixLLT().diagonal().array().log().sum();
}

Estimate Surface::At(const Levels& levels) const {
  const std::vector<double> covariances = Covariances(levels);
  const double latent = Latent(covariances);
  const double margin =
      kNormal95 * std::sqrt(std::max(Kernel(levels, levels) - Explained(covariances), 0.0));
  return {Value(latent), Value(latent - margin), Value(latent + margin)};
}

Estimate Surface::Change(const Levels& from, const Levels& to) const {
  std::vector<double> gap = Covariances(to);
  const std::vector<double> start = Covariances(from);
  const double middle = (Latent(gap) + Latent(start)) / 2;
  std::ranges::transform(gap, start, gap.begin(), std::minus());
  const double variance =
      Kernel(to, to) + Kernel(from, from) - 2 * Kernel(from, to) - Explained(gap);
  const double margin = kNormal95 * std::sqrt(std::max(variance, 0.0));
  const auto around = [&](double rise) {
    return Value(middle + rise / 2) - Value(middle - rise / 2);
  };
  return {around(Latent(gap)), around(Latent(gap) - margin), around(Latent(gap) + margin)};
}

}  // namespace alea
