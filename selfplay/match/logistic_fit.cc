#include "alea/selfplay/match/logistic_fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace alea {
namespace {

constexpr int kMaxSteps = 200;
// Keeps the fit finite where the rows are too few, or are parted perfectly.
constexpr double kRidge = 1e-4;
constexpr double kLongestStep = 2;

double Dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

// Newton's method. Eigen's lazy products and solves of one vector are the quick ones to compile.
LogisticFit::LogisticFit(std::vector<Row> rows, size_t inputs)
    : rows_(std::move(rows)), coefficients_(inputs), inverse_(inputs, coefficients_) {
  using Vector = Eigen::VectorXd;
  const Eigen::Index size = std::ssize(coefficients_);
  const Eigen::Index count = std::ssize(rows_);
  Eigen::MatrixXd design(count, size);
  for (Eigen::Index i = 0; i < count; ++i) {
    design.row(i) = Eigen::RowVectorXd::Map(rows_[i].inputs.data(), size);
  }
  auto coefficients = Vector::Map(coefficients_.data(), size);
  Vector residuals(count);
  Eigen::MatrixXd weighted(count, size);
  Eigen::LDLT<Eigen::MatrixXd> solver;
  double length = 1;
  for (int steps = 0; steps < kMaxSteps && length > 1e-7; ++steps) {
    for (Eigen::Index i = 0; i < count; ++i) {
      const double predicted = Predict(rows_[i]);
      residuals[i] = rows_[i].weight * (rows_[i].score - predicted);
      weighted.row(i) = rows_[i].weight * predicted * (1 - predicted) * design.row(i);
    }
    Eigen::MatrixXd curvature = design.transpose().lazyProduct(weighted);
    curvature.diagonal().array() += kRidge;
    const Vector gradient = design.transpose().lazyProduct(residuals) - kRidge * coefficients;
    const Vector step = solver.compute(curvature).solve(gradient);
    length = step.norm();
    coefficients += kLongestStep / std::max(length, kLongestStep) * step;
  }
  for (Eigen::Index i = 0; i < size; ++i) {
    const Vector unit = Vector::Unit(size, i);
    const Vector column = solver.solve(unit);
    std::ranges::copy_n(column.data(), size, inverse_[i].begin());
  }
}

double LogisticFit::Logit(std::span<const double> inputs) const {
  return Dot(inputs, coefficients_);
}

double LogisticFit::Error(std::span<const double> inputs) const {
  const std::vector<double> leverage = Leverage(inputs);
  double variance = 0;
  double pull = 0;
  for (size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    pull += row.weight * (row.score - Predict(row)) * Dot(leverage, row.inputs);
    if (i + 1 == rows_.size() || rows_[i + 1].cluster != row.cluster) {
      variance += pull * pull;
      pull = 0;
    }
  }
  return std::sqrt(variance);
}

double LogisticFit::Error(std::span<const double> inputs, std::span<const double> variances) const {
  const std::vector<double> leverage = Leverage(inputs);
  double variance = 0;
  for (size_t i = 0; i < rows_.size(); ++i) {
    variance += variances[i] * std::pow(rows_[i].weight * Dot(leverage, rows_[i].inputs), 2);
  }
  return std::sqrt(variance);
}

double LogisticFit::Predict(const Row& row) const { return 1 / (1 + std::exp(-Logit(row.inputs))); }

std::vector<double> LogisticFit::Leverage(std::span<const double> inputs) const {
  std::vector<double> leverage(inverse_.size());
  std::ranges::transform(inverse_, leverage.begin(), [&](auto& row) { return Dot(row, inputs); });
  return leverage;
}

}  // namespace alea
