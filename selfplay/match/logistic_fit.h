#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace alea {

inline constexpr double kEloPerLogit = 173.7177928;

// Logistic regression of scores. It does not assume that games are tosses of a coin, since draws,
// pairs and the luck adjustment all change their variance.
class LogisticFit {
 public:
  struct Row {
    std::vector<double> inputs;
    // The mean over `weight` games.
    double score = 0;
    double weight = 1;
    // Rows of one cluster may depend on each other, and must be next to each other.
    size_t cluster = 0;
  };

  // Every row has `inputs` inputs. A coefficient of which the rows say nothing is 0.
  LogisticFit(std::vector<Row> rows, size_t inputs);

  const std::vector<double>& coefficients() const { return coefficients_; }
  // For rows that are independent.
  double Freedom() const { return static_cast<double>(std::ssize(rows_) - std::ssize(inverse_)); }
  double Logit(std::span<const double> inputs) const;

  // The standard error of `Logit(inputs)`, from the clusters' residuals.
  double Error(std::span<const double> inputs) const;
  // The same for independent rows, where the variance of each score is known.
  double Error(std::span<const double> inputs, std::span<const double> variances) const;

 private:
  double Predict(const Row& row) const;
  // `inputs` times `inverse_`.
  std::vector<double> Leverage(std::span<const double> inputs) const;

  std::vector<Row> rows_;
  std::vector<double> coefficients_;
  // The inverse of the loss's curvature.
  std::vector<std::vector<double>> inverse_;
};

}  // namespace alea
