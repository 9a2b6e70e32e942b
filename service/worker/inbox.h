#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "alea/core/eval/net.h"
#include "alea/v1/self_play_service.pb.h"

namespace alea {

// Games from the learner, with what they need but its own model.
struct Assignment {
  v1::FetchWorkResponse work;
  std::shared_ptr<const Variant> variant;
  // Of its opponents, by id; without those that stay on the server.
  std::map<std::string, std::shared_ptr<const Net>> nets;
};

// A worker's games that have not begun. One thread fetches ahead, so that no other waits for the
// learner.
class Inbox {
 public:
  struct Ticket {
    std::shared_ptr<const Assignment> assignment;
    // One game or, for a model that stays on the server, all.
    int first = 0;
    int end = 0;
    // The newest that the worker has. Null for one that stays on the server.
    std::shared_ptr<const Net> net;
  };

  // Drops any games of another run, and their model.
  void Add(const std::shared_ptr<const Assignment>& assignment, std::shared_ptr<const Net> net) {
    const v1::FetchWorkResponse& work = assignment->work;
    const std::lock_guard lock(mutex_);
    std::erase_if(tickets_, [&](const Ticket& old) {
      return old.assignment->variant != assignment->variant;
    });
    const int games = work.batch_games() > 0 ? work.starts_size() : 1;
    for (int n = 0; n < work.starts_size(); n += games)
      tickets_.push_back({assignment, n, n + games});
    net_ = std::move(net);
    added_.notify_all();
  }

  // Waits for at most `seconds`.
  std::optional<Ticket> Take(double seconds, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto has_any = [&] { return !tickets_.empty(); };
    if (!added_.wait_for(lock, stop, std::chrono::duration<double>(seconds), has_any)) {
      return std::nullopt;
    }
    Ticket ticket = std::move(tickets_.front());
    tickets_.pop_front();
    ticket.net = net_;
    taken_.notify_one();
    return ticket;
  }

  // False on `stop`.
  bool WaitUntilFewerThan(size_t tickets, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    taken_.wait(lock, stop, [&] { return tickets_.size() < tickets; });
    return !stop.stop_requested();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::condition_variable_any taken_;
  std::deque<Ticket> tickets_;
  std::shared_ptr<const Net> net_;
};

}  // namespace alea
