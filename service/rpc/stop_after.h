#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

namespace alea {

// Blocks until a stop is requested, or for `seconds` if that is sooner. True if one was requested.
inline bool WaitFor(const std::stop_token& stop, std::optional<double> seconds = std::nullopt) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any woken;
  const auto never = [] { return false; };
  if (seconds) {
    woken.wait_for(lock, stop, std::chrono::duration<double>(*seconds), never);
  } else {
    woken.wait(lock, stop, never);
  }
  return stop.stop_requested();
}

// Requests a stop after a while, or when the returned thread is destroyed, even if every other
// thread is deep in a game.
[[nodiscard]] inline std::jthread StopAfter(double seconds, std::stop_source& source) {
  return std::jthread([seconds, &source](const std::stop_token& cancelled) {
    WaitFor(cancelled, seconds);
    source.request_stop();
  });
}

}  // namespace alea
