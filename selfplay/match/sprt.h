#pragma once

#include <cstdint>
#include <optional>

#include "alea/selfplay/match/luck.h"

namespace alea {

// A sequential probability ratio test between two rating differences, on pairs of games.
class Sprt {
 public:
  struct Plan {
    double elo0 = 0;
    double elo1 = 0;
    // The chance of accepting H1 when H0 holds, and the reverse.
    double alpha = 0.05;
    double beta = 0.05;
  };
  enum class Hypothesis : uint8_t { kH0, kH1 };

  // Throws `InputError` unless `elo0` is below `elo1` and both are within 1,000 of zero.
  explicit Sprt(const Plan& plan);

  // Adjusts and weighs the pair by the coefficient and the variance that the earlier pairs give.
  // `design_effect` is that of all pairs so far, whose evidence it divides.
  void Add(LuckSample pair, double design_effect = 1);

  // The log of the likelihood ratio, for normal scores.
  double Llr() const { return llr_ / design_effect_; }
  double LowerBound() const;
  double UpperBound() const;
  // Nothing while the test goes on.
  std::optional<Hypothesis> Accepted() const;

  const Plan& plan() const { return plan_; }

 private:
  Plan plan_;
  LuckFit fit_;
  double llr_ = 0;
  double design_effect_ = 1;
};

}  // namespace alea
