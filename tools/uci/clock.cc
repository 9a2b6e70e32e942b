#include "alea/tools/uci/clock.h"

#include <algorithm>

namespace alea::uci {
namespace {

// The most moves that a clock is shared among.
constexpr int kMovesAhead = 24;
constexpr double kShareOfIncrement = 0.75;
constexpr double kMostOfClock = 0.8;
constexpr double kLeastSeconds = 0.001;
// Years, and yet far from overflowing a count of nanoseconds.
constexpr double kMostSeconds = 1e8;

}  // namespace

double SecondsToSearch(const Clock& clock, double overhead) {
  if (!clock.left && !clock.move_time) return 0;
  double seconds = clock.move_time.value_or(kMostSeconds);
  if (clock.left) {
    const int moves =
        clock.moves_to_go > 0 ? std::min(clock.moves_to_go, kMovesAhead) : kMovesAhead;
    const double share = *clock.left / moves + kShareOfIncrement * std::max(clock.increment, 0.0);
    seconds = std::min({seconds, share, kMostOfClock * *clock.left});
  }
  return std::clamp(seconds - overhead, kLeastSeconds, kMostSeconds);
}

}  // namespace alea::uci
