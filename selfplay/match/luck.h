#pragma once

// Luck as a control variate. A sample's luck has a mean of zero, so `score - c * luck` has the mean
// of `score` for every c that does not depend on that sample.

#include <span>

#include "alea/selfplay/match/estimate.h"

namespace alea {

// Means over the games of one start, in points: a win is 1.
struct LuckSample {
  double score = 0;
  double luck = 0;
};

// The regression of score on luck.
class LuckFit {
 public:
  // A weight of -1 takes a sample out again.
  void Add(LuckSample sample, double weight = 1);

  // Zero until the samples show clearly that luck explains something. That takes several samples
  // that agree, so the one upset of a lopsided match cannot add noise to all of its wins.
  double Coefficient() const;
  // The squared distances of the samples from `centre`, once that coefficient has adjusted them.
  double SquaresAround(double centre) const;
  double count() const { return count_; }

 private:
  // Sums of products, where s is the score and l the luck.
  double count_ = 0;
  double s_ = 0;
  double l_ = 0;
  double ss_ = 0;
  double sl_ = 0;
  double ll_ = 0;
  double sll_ = 0;
  double ssll_ = 0;
};

struct Adjustment {
  Share raw;
  Share adjusted;
  // Raw over adjusted: how many times more games the raw score needs for the same precision.
  double variance_ratio = 1;
  double coefficient = 0;
};

// Corrects each sample with the coefficient that all the others give. A sample is `games` games.
Adjustment AdjustForLuck(std::span<const LuckSample> samples, int games, double design_effect = 1);

}  // namespace alea
