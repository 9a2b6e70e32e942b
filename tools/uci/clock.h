#pragma once

#include <optional>

namespace alea::uci {

// What `go` says of the mover's time, in seconds.
struct Clock {
  std::optional<double> left;
  double increment = 0;
  // Until the next time control; 0 if there is none.
  int moves_to_go = 0;
  std::optional<double> move_time;
};

// How long to search, given that a move loses `overhead` on its way. 0 if time is no limit.
double SecondsToSearch(const Clock& clock, double overhead);

}  // namespace alea::uci
