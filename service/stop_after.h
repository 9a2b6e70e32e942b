#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>

namespace alea {

// Requests a stop after a while, or when the returned thread is destroyed, even if every other
// thread is deep in a game.
[[nodiscard]] inline std::jthread StopAfter(double seconds, std::stop_source& source) {
  return std::jthread([seconds, &source](const std::stop_token& cancelled) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, cancelled, std::chrono::duration<double>(seconds),
                                           [] { return false; });
    source.request_stop();
  });
}

}  // namespace alea
