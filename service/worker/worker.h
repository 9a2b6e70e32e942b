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

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/stopwatch.h"
#include "alea/service/client/client.h"
#include "alea/service/rpc/backoff.h"
#include "alea/service/rpc/log.h"
#include "alea/service/worker/outbox.h"

namespace alea {

class BatchedPlay;

struct WorkerOptions {
  std::string name;
  // An outage that lasts this long becomes an exception.
  double patience_seconds = 60;
  // For a model that stays on the server: the games in each batch. 0 takes the learner's advice.
  int batch_games = 0;
  Logger log;
  // It has no more than these acknowledged. Games that end after them are left out.
  int64_t most_games = INT64_MAX;
};

// Plays a learner's games: it fetches work and the newest model, plays, and sends the games back.
// It needs neither libtorch nor a disk. Its threads share the connection and the model; a thread of
// its own sends, so no game waits for the learner's disk.
class Worker {
 public:
  // What one thread keeps between its steps. It must not outlive the worker.
  class Desk {
    friend class Worker;

    // For a model that stays on the server: the games under way, and what goes back with them.
    std::shared_ptr<BatchedPlay> games_;
    v1::SubmitGamesRequest envelope_;
    Backoff evaluations_;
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
  };

  // `stop` ends the games under way; the finished ones are still sent.
  Worker(Endpoint server, WorkerOptions options, std::stop_token stop);

  // Plays one assignment or, for a model that stays on the server, one batch of leaves. If the
  // learner is away or behind it waits instead, for at most `longest_pause` seconds. Throws what
  // `Client` threw once the patience is spent, and `InputError` if the server refuses this worker.
  void Step(Desk& desk, double longest_pause = 0.02);
  // Steps until `stop`.
  void Run(const std::function<void()>& after_step = {});
  // Call after the last step. Gives the games that are held a few seconds to get through.
  void Finish();

  Totals totals() const;

 private:
  struct Equipment {
    std::string run_id;
    std::shared_ptr<const Variant> variant;
    std::shared_ptr<const SparseNet> net;
  };

  // Every call to the server goes through here. False if it should be made again when `backoff`
  // says so.
  bool Attempt(Backoff& backoff, const std::function<void()>& call);
  void NoteContact();

  // False if there is none to be had now.
  bool TakeWork(Desk& desk);
  Equipment EquipFor(const v1::FetchWorkResponse& work);
  void Play(const v1::FetchWorkResponse& work, const Equipment& equipment);
  void Seat(const v1::FetchWorkResponse& work, const Equipment& equipment, Desk& desk);
  void AdvanceBatch(Desk& desk);
  v1::SubmitGamesRequest EnvelopeFor(const v1::FetchWorkResponse& work) const;

  void Post(v1::SubmitGamesRequest games);
  void SendUntil(const std::stop_token& stop);
  void RethrowSendFailure() const;

  const WorkerOptions options_;
  const std::stop_token stop_;
  const Client client_;
  Backoff fetches_;

  std::mutex equipment_mutex_;
  Equipment equipment_;
  Stopwatch since_model_;

  mutable std::mutex mutex_;
  std::optional<Stopwatch> outage_;
  Totals totals_;
  int64_t posted_ = 0;
  std::exception_ptr send_failure_;

  Outbox outbox_;
  std::stop_source sender_ended_;
  std::jthread sender_;
};

}  // namespace alea
