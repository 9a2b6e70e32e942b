#include "alea/selfplay/tune/spsa.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "alea/core/dice/rng.h"

namespace alea {
namespace {

// A game tells so little that only points far apart can be told from each other.
constexpr double kPerturbation = 0.2;
// How far a coordinate that does not matter would stray over all the trials.
constexpr double kStray = 0.25;

}  // namespace

Spsa::Spsa(State state, int64_t planned_trials, uint64_t seed)
    : state_(std::move(state)), planned_trials_(planned_trials), seed_(seed) {}

Spsa::Point Spsa::DirectionOf(int64_t number) const {
  Rng rng = Rng::For(seed_, number, Stream::kTraining);
  Point direction(state_.centre.size());
  for (double& sign : direction) sign = rng.Below(2) == 0 ? 1 : -1;
  return direction;
}

Spsa::Trial Spsa::TrialOf(int64_t number) const {
  const Point direction = DirectionOf(number);
  Trial trial = {state_.centre, state_.centre};
  for (size_t i = 0; i < direction.size(); ++i) {
    trial.ahead[i] = std::clamp(state_.centre[i] + kPerturbation * direction[i], 0.0, 1.0);
    trial.behind[i] = std::clamp(state_.centre[i] - kPerturbation * direction[i], 0.0, 1.0);
  }
  return trial;
}

void Spsa::Record(std::span<const double> leads) {
  for (const double lead : leads) state_.squares += lead * lead;
  const double usual =
      std::sqrt(state_.squares / static_cast<double>(state_.trials + std::ssize(leads)));
  const double gain = usual > 0 ? kStray / std::sqrt(planned_trials_) / usual : 0;
  for (const double lead : leads) {
    const Point direction = DirectionOf(state_.trials);
    const bool counts = state_.trials++ >= planned_trials_ / 2;
    for (size_t i = 0; i < direction.size(); ++i) {
      state_.centre[i] = std::clamp(state_.centre[i] + gain * lead * direction[i], 0.0, 1.0);
      state_.sums[i] += counts ? state_.centre[i] : 0;
    }
  }
}

Spsa::Point Spsa::Answer() const {
  const int64_t counted = state_.trials - planned_trials_ / 2;
  if (counted <= 0) return state_.centre;
  Point mean = state_.sums;
  for (double& value : mean) value /= static_cast<double>(counted);
  return mean;
}

}  // namespace alea
