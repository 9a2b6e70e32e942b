#pragma once

// Means with 95% intervals.

#include <cstddef>
#include <functional>
#include <span>

#include "alea/core/dice/rng.h"

namespace alea {

// How many standard errors a 95% interval reaches, by Student's t. Fewer degrees of freedom than 1
// count as 1.
double T95(double freedom);

struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

// Of two independent estimates.
Estimate Sum(const Estimate& a, const Estimate& b);
Estimate Difference(const Estimate& more, const Estimate& less);

// The rating difference that gives this score, within about 1,200 points of zero.
double EloOf(double score);
Estimate EloOf(const Estimate& score);
double ScoreOf(double elo);

// Games that depend on each other, such as those of one start. Clusters must be independent,
// but for what a `design_effect` allows for: see `Repeats`.
struct Cluster {
  double points = 0;
  double games = 0;
};

struct Share : Estimate {
  // How many tosses of a coin would tell as much.
  double worth = 0;
  // The degrees of freedom of that number.
  double freedom = 0;
};

// Points over games. The interval is Wilson's, for the number of tosses that the spread between the
// clusters is worth, so it stays honest near 0 and 1. With fewer than two it is 0 to 1.
Share ShareOf(std::span<const Cluster> clusters, double design_effect = 1);

// Hesterberg's expanded percentile interval of a statistic of `count` clusters. `statistic` gets
// the numbers of those drawn, and may return NaN where it is not defined.
Estimate Bootstrap(size_t count, const std::function<double(std::span<const size_t>)>& statistic,
                   double design_effect = 1);

}  // namespace alea
