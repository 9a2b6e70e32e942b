#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "alea/service/client.h"

namespace alea {

// Plays a learner's games: it fetches work and the newest model, plays, and sends the games back.
// It needs neither libtorch nor a disk. Its threads share the connection and the model.
class Worker {
 public:
  // Finished games that the server has not acknowledged. Each thread has its own, and starts no
  // game while it holds any.
  using Outbox = v1::SubmitGamesRequest;
  using OutageReport = std::function<void(const std::string& message)>;

  // `stop` ends the games under way; the finished ones are still sent.
  Worker(const Address& server, std::string name, std::stop_token stop);

  // Sends what the outbox holds or, if nothing, plays one assignment and sends that. False if the
  // learner was too busy to take the games. Throws as `Client` does; the outbox then keeps them.
  bool Step(Outbox& outbox);

  // `Step`, but a server that cannot be reached is no failure: the outbox waits for the next try.
  void TryStep(Outbox& outbox);

  // Steps until `stop`. An outage is reported once, and throws `Unreachable` when it has lasted
  // for `patience_seconds`. `after_step` may be called from any thread that runs this.
  void Run(double patience_seconds, const OutageReport& report = {},
           const std::function<void()>& after_step = {});

  // Those that the server has acknowledged.
  int64_t games() const { return games_; }
  int64_t plies() const { return plies_; }

 private:
  struct Equipment {
    std::string toml;
    std::shared_ptr<const Variant> variant;
    std::shared_ptr<const SparseNet> net;
  };

  Equipment EquipFor(const v1::FetchWorkResponse& work);
  void Play(const v1::FetchWorkResponse& work, Outbox& outbox);

  const std::string name_;
  const std::stop_token stop_;
  // Only the second is deaf to `stop`, so that finished games still get through.
  const Client fetcher_;
  const Client sender_;
  std::mutex mutex_;
  Equipment equipment_;
  std::atomic<int64_t> games_ = 0;
  std::atomic<int64_t> plies_ = 0;
};

}  // namespace alea
