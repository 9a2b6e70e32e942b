#include "alea/selfplay/match/logistic_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace alea {
namespace {

constexpr int kMaxSteps = 200;
// Keeps the fit finite where the rows are too few, or are parted perfectly.
constexpr double kRidge = 1e-4;
constexpr double kLongestStep = 2;

double Dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// In place, on the lower triangle.
void Factorise(std::vector<std::vector<double>>& matrix) {
  for (size_t i = 0; i < matrix.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const double rest = matrix[i][j] - Dot(std::span(matrix[i]).first(j), matrix[j]);
      matrix[i][j] = i == j ? std::sqrt(std::max(rest, kRidge)) : rest / matrix[j][j];
    }
  }
}

}  // namespace

LogisticFit::LogisticFit(std::vector<Row> rows, size_t inputs)
    : rows_(std::move(rows)), coefficients_(inputs) {
  for (int step = 0; step < kMaxSteps && Improve() > 1e-7; ++step) {
  }
}

double LogisticFit::Logit(std::span<const double> inputs) const {
  return Dot(inputs, coefficients_);
}

double LogisticFit::Error(std::span<const double> inputs) const {
  const std::vector<double> leverage = Solve({inputs.begin(), inputs.end()});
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
  const std::vector<double> leverage = Solve({inputs.begin(), inputs.end()});
  double variance = 0;
  for (size_t i = 0; i < rows_.size(); ++i) {
    variance += variances[i] * std::pow(rows_[i].weight * Dot(leverage, rows_[i].inputs), 2);
  }
  return std::sqrt(variance);
}

double LogisticFit::Predict(const Row& row) const { return 1 / (1 + std::exp(-Logit(row.inputs))); }

std::vector<double> LogisticFit::Solve(std::vector<double> vector) const {
  for (size_t i = 0; i < vector.size(); ++i) {
    vector[i] = (vector[i] - Dot(std::span(factor_[i]).first(i), vector)) / factor_[i][i];
  }
  for (size_t i = vector.size(); i-- > 0;) {
    for (size_t j = i + 1; j < vector.size(); ++j) vector[i] -= factor_[j][i] * vector[j];
    vector[i] /= factor_[i][i];
  }
  return vector;
}

double LogisticFit::Improve() {
  const size_t size = coefficients_.size();
  std::vector<double> gradient(size);
  factor_.assign(size, std::vector<double>(size));
  for (size_t i = 0; i < size; ++i) {
    gradient[i] = -kRidge * coefficients_[i];
    factor_[i][i] = kRidge;
  }
  for (const Row& row : rows_) {
    const double predicted = Predict(row);
    for (size_t i = 0; i < size; ++i) {
      gradient[i] += row.weight * (row.score - predicted) * row.inputs[i];
      const double curvature = row.weight * predicted * (1 - predicted) * row.inputs[i];
      for (size_t j = 0; j <= i; ++j) factor_[i][j] += curvature * row.inputs[j];
    }
  }
  Factorise(factor_);
  const std::vector<double> step = Solve(std::move(gradient));
  const double length = std::sqrt(Dot(step, step));
  const double scale = kLongestStep / std::max(length, kLongestStep);
  for (size_t i = 0; i < size; ++i) coefficients_[i] += scale * step[i];
  return length;
}

}  // namespace alea
