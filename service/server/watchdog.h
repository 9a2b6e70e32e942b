#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <stop_token>
#include <thread>

#include "alea/service/server/caller.h"

namespace alea {

// Stops each search when its time is up or its caller has gone. One thread does that for all, since
// starting another would cost as much as a short search. Thread-safe.
class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  // Keeps watch for as long as it lives. `caller` must outlive it.
  class Watch {
   public:
    Watch(Watchdog& watchdog, const Caller& caller, double seconds);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    std::stop_source& halt() { return halt_; }

   private:
    friend class Watchdog;

    Watchdog& watchdog_;
    const Caller& caller_;
    const Clock::time_point deadline_;
    std::stop_source halt_;
  };

 private:
  void Patrol(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any woken_;
  std::list<Watch*> watches_;
  Clock::time_point next_look_ = Clock::now();
  std::jthread thread_{[this](const std::stop_token& stop) { Patrol(stop); }};
};

}  // namespace alea
