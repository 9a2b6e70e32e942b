#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/stopwatch.h"
#include "alea/service/client/client.h"
#include "alea/service/rpc/backoff.h"
#include "alea/service/rpc/log.h"
#include "alea/service/worker/batched_play.h"
#include "alea/service/worker/outbox.h"

namespace alea {

struct WorkerOptions {
  std::string name;
  // An outage that lasts this long becomes an exception.
  double patience_seconds = 60;
  // For a model that stays on the server: the games in each batch. 0 takes the learner's advice.
  int batch_games = 0;
  Logger log;
  // It has no more than these acknowledged. Games that end after them are left out.
  int64_t most_games = INT64_MAX;
  // How many will call `Step`.
  int threads = 1;
  // False inside the learner, which counts its own process.
  bool reports_cpu = true;
};

// Plays a learner's games. It needs neither libtorch nor a disk. Two threads of its own fetch work
// and models ahead and send the finished games back, so that no game waits for the learner.
class Worker {
 public:
  // What one thread keeps between its steps. It must not outlive the worker.
  class ThreadState {
    friend class Worker;

    // The latest. It comes first, since the others use its variant.
    std::shared_ptr<const Assignment> assignment_;
    WorkReader reader_;
    std::unique_ptr<GamePool> pool_;
    // For a model that stays on the server.
    std::unique_ptr<BatchedPlay> batch_;
    std::unique_ptr<Backoff> evaluations_ = std::make_unique<Backoff>();
    int refusals_ = 0;
  };

  struct Totals {
    // Acknowledged.
    int64_t games = 0;
    int64_t plies = 0;
    // Finished, and not yet acknowledged.
    int64_t held = 0;
    // Refused for good, as when another run has taken the address.
    int64_t dropped = 0;
    bool connected = false;
    // Summed over the threads: the time without a game to play.
    double idle_seconds = 0;
  };

  // `stop` ends the games under way; the finished ones are still sent.
  Worker(Endpoint server, WorkerOptions options, std::stop_token stop);

  // Plays one game or, for a model that stays on the server, one batch of leaves. If the
  // learner is away or behind it waits instead, for at most `longest_pause` seconds. Throws what
  // `Client` threw once the patience is spent, and `InputError` if the server refuses this worker.
  void Step(ThreadState& state, double longest_pause = 0.02);
  // Steps until `stop`.
  void Run(const std::function<void()>& after_step = {});
  // Call after the last step. Gives the games that are held a few seconds to get through.
  void Finish();

  Totals totals() const;

 private:
  // Every call to the server goes through here. False if it should be made again when `backoff`
  // says so.
  bool Attempt(Backoff& backoff, const std::function<void()>& call);
  void NoteContact();

  void Begin(const Inbox::Ticket& ticket, ThreadState& state);
  void AdvanceBatch(ThreadState& state);
  void Post(const Assignment& assignment, std::vector<v1::Game> games);

  // What the two threads of its own do.
  void FetchUntil(const std::stop_token& stop);
  void Fetch(const std::stop_token& stop);
  void SendUntil(const std::stop_token& stop);
  void NoteReceipt(const v1::SubmitGamesRequest& parcel, const v1::SubmitGamesResponse& receipt);
  void KeepFailure(const std::function<void()>& work);
  void RethrowFailure() const;

  const WorkerOptions options_;
  const std::stop_token stop_;
  const Client client_;

  // The fetching thread's.
  Assignment last_;
  std::shared_ptr<const Net> net_;
  Stopwatch since_model_;

  mutable std::mutex mutex_;
  std::optional<Stopwatch> outage_;
  Totals totals_;
  int64_t posted_ = 0;
  std::exception_ptr failure_;

  Inbox inbox_;
  Outbox outbox_;
  std::stop_source sender_ended_;
  std::jthread fetcher_;
  std::jthread sender_;
};

}  // namespace alea
