#include "alea/service/server/watchdog.h"

#include <algorithm>

namespace alea {

Watchdog::Watch::Watch(Watchdog& watchdog, const Caller& caller, double seconds)
    : watchdog_(watchdog),
      caller_(caller),
      deadline_(Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                   std::chrono::duration<double>(seconds))) {
  const Clock::time_point due = std::min(deadline_, Clock::now() + Caller::kLookEvery);
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.watches_.push_back(this);
  if (due >= watchdog_.next_look_) return;
  watchdog_.next_look_ = due;
  watchdog_.woken_.notify_one();
}

Watchdog::Watch::~Watch() {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.watches_.remove(this);
}

void Watchdog::Patrol(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const Clock::time_point planned = next_look_;
    if (woken_.wait_until(lock, stop, planned, [&] { return next_look_ < planned; })) continue;
    const Clock::time_point now = Clock::now();
    // The greatest time point would overflow in the wait, which would then return at once.
    next_look_ = now + std::chrono::hours(1);
    for (Watch* watch : watches_) {
      if (now >= watch->deadline_ || watch->caller_.is_gone()) {
        watch->halt_.request_stop();
      } else {
        next_look_ = std::min({next_look_, watch->deadline_, now + Caller::kLookEvery});
      }
    }
  }
}

}  // namespace alea
