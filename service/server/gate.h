#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>

#include "alea/service/rpc/call_errors.h"
#include "alea/service/server/caller.h"

namespace alea {

// Lets so many in at once, and so many more wait their turn. Thread-safe.
class Gate {
 public:
  struct Leave {
    void operator()(Gate* gate) const {
      const std::lock_guard lock(gate->mutex_);
      --gate->inside_;
      gate->moved_.notify_all();
    }
  };
  // A place inside, until it is destroyed.
  using Pass = std::unique_ptr<Gate, Leave>;

  // `what` is a plural for messages, such as "searches".
  Gate(std::string_view what, int places, int queue_places)
      : what_(what), places_(places), queue_places_(queue_places) {}

  // Throws `Busy` at once if the queue is full, and `Unreachable` if the caller leaves it.
  Pass Enter(const Caller& caller) {
    std::unique_lock lock(mutex_);
    if (inside_ + std::ssize(queue_) >= places_ + queue_places_) {
      throw Busy("it is at its limit of {} {}; try again soon", places_ + queue_places_, what_);
    }
    const auto place = queue_.insert(queue_.end(), &caller);
    const auto is_next = [&] { return inside_ < places_ && place == queue_.begin(); };
    while (!moved_.wait_for(lock, Caller::kLookEvery, is_next) && !caller.is_gone()) {
    }
    const bool admitted = is_next();
    queue_.erase(place);
    if (!queue_.empty()) moved_.notify_all();
    if (!admitted) throw Unreachable("the call ended while it waited for other {}", what_);
    ++inside_;
    return Pass(this);
  }

  int inside() const {
    const std::lock_guard lock(mutex_);
    return inside_;
  }
  int waiting() const {
    const std::lock_guard lock(mutex_);
    return static_cast<int>(queue_.size());
  }

 private:
  const std::string_view what_;
  const int places_;
  const int queue_places_;

  mutable std::mutex mutex_;
  std::condition_variable moved_;
  int inside_ = 0;
  std::list<const Caller*> queue_;
};

}  // namespace alea
