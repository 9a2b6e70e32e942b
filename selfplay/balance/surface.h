#pragma once

#include <span>
#include <vector>

#include "alea/selfplay/balance/lattice.h"
#include "alea/selfplay/match/estimate.h"

namespace alea {

// One figure, from the games at one setting.
struct SampleMean {
  double value = 0;
  // Of that value.
  double variance = 0;
  // 0 if those games did not give the figure.
  double games = 0;

  // The mean of independent games.
  static SampleMean Of(std::span<const double> games);
};

// A response surface: how one figure depends on the keys. It is a Gaussian process, with a slope
// for each key and as much bend as the readings call for.
class Surface {
 public:
  struct Observation {
    Levels levels;
    SampleMean reading;
    // Readings of one agent share its quirks. Negative if there is only one agent.
    int agent = -1;
    // How far the setting is from the one that the agent learned.
    double strangeness = 0;
  };

  // A share is fitted on the scale of logits. There must be an observation.
  Surface(std::span<const Dimension> dimensions, std::vector<Observation> observations,
          bool is_share);

  double Mean(const Levels& levels) const { return Value(Latent(Covariances(levels))); }
  // With its 95% interval.
  Estimate At(const Levels& levels) const;
  // The figure at `to` less that at `from`.
  Estimate Change(const Levels& from, const Levels& to) const;

 private:
  // The prior's sizes: of a slope, of the bend, and of the distance over which that changes.
  struct Shape {
    double slope;
    double bend;
    double reach;
  };

  double Kernel(const Levels& a, const Levels& b) const;
  // With each observation.
  std::vector<double> Covariances(const Levels& levels) const;
  double Latent(std::span<const double> covariances) const;
  // How much of a prior variance the observations take away.
  double Explained(std::span<const double> covariances) const;
  double Value(double latent) const;

  // Sets `responses_` and `noise_`, for a share around the present fit.
  void Linearise();
  // Returns the logarithm of the marginal likelihood.
  double Fit();

  std::span<const Dimension> dimensions_;
  std::vector<Observation> observations_;
  bool is_share_;
  // A game's variance: for a share over that of a coin, and else on the latent scale.
  double dispersion_ = 1;
  double centre_ = 0;
  double scale_ = 1;
  Shape shape_ = {5, 1, 0.7};

  std::vector<double> responses_;
  std::vector<double> noise_;
  std::vector<double> fitted_;
  std::vector<double> weights_;
  // The Cholesky factor of the observations' covariance, by columns.
  std::vector<double> factor_;
};

}  // namespace alea
