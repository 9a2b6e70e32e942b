#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "alea/selfplay/play/table.h"
#include "alea/service/client/batched_agent.h"

namespace alea {

// Self-play with a model that is far away. The games sit in two lanes: while one lane's leaves are
// being evaluated, the other searches. A finished game's seat goes to the next at once, so the
// batches stay full however long some games last. For one thread.
class BatchedPlay {
 public:
  // Called on other threads. It must return soon after `stop`.
  using Evaluate = std::function<void(const LeafBatch&, Predictions&, const std::stop_token& stop)>;

  // On `stop` the games under way are dropped.
  BatchedPlay(std::shared_ptr<const Variant> variant, size_t seats_per_lane, Evaluate evaluate,
              const std::stop_token& stop);
  ~BatchedPlay() { halt_.request_stop(); }

  // `agent` plays both sides, and must take a queue.
  void Add(Fixture fixture, std::shared_ptr<const AgentSpec> agent) {
    waiting_.emplace_back(std::move(fixture), std::move(agent));
  }

  // Waits for one lane's answers, plays on in it, and sends off its next leaves. Returns the games
  // that ended. If `evaluate` threw, so does this; nothing is lost, and the next call asks again.
  std::vector<v1::Game> Advance();

  const Variant& variant() const { return *variant_; }
  // True if no game waits for a seat.
  bool WantsGames() const { return waiting_.empty(); }
  bool IsIdle() const { return waiting_.empty() && playing_ == 0; }

 private:
  struct Seat {
    std::shared_ptr<const AgentSpec> agent;
    // Set while a game is under way.
    std::optional<Table> table;
  };

  struct Lane {
    explicit Lane(const BatchEvaluator& evaluator) : queue(evaluator) {}

    LeafQueue queue;
    std::deque<Seat> seats;
    // Last, since it uses the queue until it is destroyed.
    std::future<void> answers;
  };

  // False if no game waits.
  bool Fill(Seat& seat, Lane& lane);

  const std::shared_ptr<const Variant> variant_;
  std::stop_source halt_;
  const std::stop_callback<std::function<void()>> forward_;
  const EvaluateWith evaluator_;
  std::array<Lane, 2> lanes_;
  size_t next_lane_ = 0;
  size_t playing_ = 0;
  std::deque<std::pair<Fixture, std::shared_ptr<const AgentSpec>>> waiting_;
};

}  // namespace alea
