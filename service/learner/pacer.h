#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace alea {

// Matches the workers' pace to the learner's, so that no worker has to wait. When games queue up,
// they get more search a move, and so come better and fewer. Only while the queue is long all the
// same is each position trained on less often.
//
// The workers' number gives a first guess, so that a burst of them cannot bury a young run under
// games of its random net. A proportional-integral controller of the queue's length corrects that.
// A change takes effect when the games in flight have come back, so it counts everything in those,
// and needs no clock.
class Pacer {
 public:
  // The workers have `threads`, and the learner should keep up with about `threads_fed` unboosted.
  void Expect(double threads, double threads_fed) {
    threads_ = threads;
    log_guess_ = std::log(std::max(threads / threads_fed, 1.0));
  }

  // A game has arrived, and `later` others have been assigned since it was.
  void NoteArrival(int64_t later) {
    const double seen = std::min(static_cast<double>(later), 4 * Lag());
    in_flight_ += (seen - in_flight_) / 16;
  }

  // The learner has taken a game, and left `queued`.
  void NoteTaken(int64_t queued) {
    log_correction_ = std::clamp(log_correction_ + kIntegralGain * Excess(queued) / Lag(),
                                 -log_guess_, kMostLogBoost - log_guess_);
  }

  // What to multiply the search of new games by.
  double Boost(int64_t queued) const {
    return std::exp(std::clamp(log_guess_ + log_correction_ + kProportionalGain * Excess(queued),
                               0.0, kMostLogBoost));
  }

  // What to multiply the reuse by.
  double ReuseShare(int64_t queued) const {
    return std::min(1.0, kLongQueue * Lag() / static_cast<double>(std::max<int64_t>(queued, 1)));
  }

  bool IsBehind(int64_t queued) const { return ReuseShare(2 * queued) < 1; }

  // About how many games are assigned and not yet back.
  int64_t in_flight() const { return static_cast<int64_t>(std::max(in_flight_, threads_)); }

 private:
  static constexpr double kProportionalGain = 0.8;
  static constexpr double kIntegralGain = 0.25;
  static constexpr double kWantedQueue = 0.15;
  static constexpr double kLongQueue = 1;
  static constexpr double kMostLogBoost = 8;

  // With few workers, a save of the learner's alone would make the queue look long.
  double Lag() const { return std::max({in_flight_, threads_, 64.0}); }
  double Excess(int64_t queued) const {
    return std::min(static_cast<double>(queued) / Lag(), 4.0) - kWantedQueue;
  }

  double in_flight_ = 0;
  double threads_ = 0;
  double log_guess_ = 0;
  double log_correction_ = 0;
};

}  // namespace alea
