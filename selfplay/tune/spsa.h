#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace alea {

// Spall's simultaneous perturbation stochastic approximation, as engine authors use it. Each trial
// sets two points against each other that differ in every coordinate, and the centre moves towards
// the winner. Coordinates run from 0 to 1.
class Spsa {
 public:
  using Point = std::vector<double>;

  // All that it has learned, from which it can go on.
  struct State {
    Point centre;
    int64_t trials = 0;
    // Of the leads, which give the steps their scale.
    double squares = 0;
    // Of the centres in the second half of the trials.
    Point sums;
  };

  struct Trial {
    Point ahead;
    Point behind;
  };

  static State Starting(const Point& start) { return {start, 0, 0, Point(start.size())}; }

  Spsa(State state, int64_t planned_trials, uint64_t seed);

  // Trials that are not yet recorded all lie around the present centre.
  Trial TrialOf(int64_t number) const;
  // For the next trials, in order: by how much `ahead` beat `behind`, in any unit.
  void Record(std::span<const double> leads);

  // The mean of the later centres, which is steadier than the last one.
  Point Answer() const;
  const State& state() const { return state_; }

 private:
  // 1 or -1 for each coordinate.
  Point DirectionOf(int64_t number) const;

  State state_;
  const int64_t planned_trials_;
  const uint64_t seed_;
};

}  // namespace alea
