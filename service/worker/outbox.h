#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>

#include "alea/v1/self_play_service.pb.h"

namespace alea {

// A worker's finished games, until the learner has answered for them. Any thread adds; one sends.
class Outbox {
 public:
  // With `most_games` held, the worker starts no more. So it never holds more than these and the
  // games that were under way.
  explicit Outbox(int64_t most_games = 256) : most_games_(most_games) {}

  // `games` may be of any size. They join the last parcel if that is of the same run, and small.
  void Add(v1::SubmitGamesRequest games);

  // From now on a parcel waits, for some seconds at most, until this many games are held.
  void Gather(int64_t games);
  // Waits for the oldest parcel, whose games are held until `Settle`. Nothing on `stop`.
  std::optional<v1::SubmitGamesRequest> Next(const std::stop_token& stop);
  // The parcel did not get through. There is no room until it does.
  void Stall();
  void Settle(int64_t games);

  // Both wait for at most `seconds`, and say whether it is so.
  bool WaitForRoom(double seconds, const std::stop_token& stop);
  bool WaitUntilEmpty(double seconds, const std::stop_token& stop);
  int64_t held() const;

 private:
  const int64_t most_games_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<v1::SubmitGamesRequest> parcels_;
  // Of the last parcel.
  int64_t open_plies_ = 0;
  int64_t held_ = 0;
  int64_t gathered_ = 1;
  bool stalled_ = false;
};

}  // namespace alea
