#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "alea/selfplay/play/game_runner.h"

namespace alea {

// Hands out game numbers, and puts the finished games back in order. At most `lead` games are taken
// and not yet received. Thread-safe; `receive` must outlive it.
class GameQueue {
 public:
  GameQueue(uint64_t games, uint64_t lead, const std::function<void(PlayedGame)>& receive)
      : games_(games), lead_(lead), receive_(receive) {}

  // Nothing when no game is left, or none may start yet and the caller has others to play.
  std::optional<uint64_t> Take(bool may_wait, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto has_room = [&] { return taken_ == games_ || taken_ < received_ + lead_; };
    if (may_wait && !has_room()) room_.wait(lock, stop, has_room);
    if (taken_ == games_ || !has_room() || stop.stop_requested()) return std::nullopt;
    return taken_++;
  }

  // Whoever finds no other thread receiving does it for all, outside the lock.
  void Return(uint64_t n, PlayedGame game) {
    std::unique_lock lock(mutex_);
    finished_.emplace(n, std::move(game));
    if (std::exchange(receiving_, true)) return;
    while (auto next = finished_.extract(received_)) {
      lock.unlock();
      receive_(std::move(next.mapped()));
      lock.lock();
      ++received_;
      room_.notify_all();
    }
    receiving_ = false;
  }

  // Call when every thread has ended. Does nothing if it was `receive` that failed.
  void ReceiveRest() {
    if (receiving_) return;
    for (auto& [n, game] : finished_) receive_(std::move(game));
  }

 private:
  const uint64_t games_;
  const uint64_t lead_;
  const std::function<void(PlayedGame)>& receive_;

  std::mutex mutex_;
  std::condition_variable_any room_;
  uint64_t taken_ = 0;
  uint64_t received_ = 0;
  bool receiving_ = false;
  std::map<uint64_t, PlayedGame> finished_;
};

}  // namespace alea
