#include "alea/service/worker/outbox.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace alea {
namespace {

// Far below what a message or the learner's queue may hold.
constexpr int64_t kParcelPlies = 10'000;
constexpr std::chrono::seconds kLongestGathering(20);

}  // namespace

void Outbox::Add(v1::SubmitGamesRequest games) {
  google::protobuf::RepeatedPtrField<v1::Game> loose;
  loose.Swap(games.mutable_batch()->mutable_games());
  if (loose.empty()) return;
  const std::lock_guard lock(mutex_);
  for (v1::Game& game : loose) {
    if (parcels_.empty() || parcels_.back().run_id() != games.run_id() ||
        open_plies_ >= kParcelPlies) {
      parcels_.push_back(games);
      open_plies_ = 0;
    }
    open_plies_ += game.actions_size();
    *parcels_.back().mutable_batch()->add_games() = std::move(game);
  }
  held_ += loose.size();
  changed_.notify_all();
}

void Outbox::Gather(int64_t games) {
  const std::lock_guard lock(mutex_);
  gathered_ = std::min(games, most_games_ / 2);
  changed_.notify_all();
}

std::optional<v1::SubmitGamesRequest> Outbox::Next(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return !parcels_.empty(); });
  changed_.wait_for(lock, stop, kLongestGathering, [&] { return held_ >= gathered_; });
  if (stop.stop_requested()) return std::nullopt;
  v1::SubmitGamesRequest parcel = std::move(parcels_.front());
  parcels_.pop_front();
  return parcel;
}

void Outbox::Stall() {
  const std::lock_guard lock(mutex_);
  stalled_ = true;
}

void Outbox::Settle(int64_t games) {
  const std::lock_guard lock(mutex_);
  held_ -= games;
  stalled_ = false;
  changed_.notify_all();
}

bool Outbox::WaitForRoom(double seconds, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_room = [&] { return !stalled_ && held_ < most_games_; };
  if (seconds <= 0) return has_room();
  return changed_.wait_for(lock, stop, std::chrono::duration<double>(seconds), has_room);
}

bool Outbox::WaitUntilEmpty(double seconds, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, stop, std::chrono::duration<double>(seconds),
                           [&] { return held_ == 0; });
}

int64_t Outbox::held() const {
  const std::lock_guard lock(mutex_);
  return held_;
}

}  // namespace alea
