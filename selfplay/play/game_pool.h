#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>

#include "alea/selfplay/play/game_runner.h"

namespace alea {

// Plays many games side by side on one thread, so that their leaves share a batch. Whichever
// evaluators the agents have, here or on a server, its owner calls `Advance` and `Flush` in turn.
// A finished game's place goes to the next at once, so the batches stay full.
class GamePool {
 public:
  struct Game {
    // The owner's own number for it.
    uint64_t number = 0;
    Fixture fixture;
    // The first plays White, unless the fixture is swapped.
    std::array<std::shared_ptr<const AgentSpec>, 2> agents;
  };
  using Source = std::function<std::optional<Game>()>;
  using Sink = std::function<void(uint64_t number, PlayedGame game)>;

  // `variant` must outlive it.
  GamePool(const Variant& variant, size_t size) : variant_(variant), slots_(size) {}

  // `most` if either agent waits for batches, and otherwise 1. Also 1 for a UCI engine, of which
  // each game would start another.
  static size_t SizeFor(const AgentSpec& first, const AgentSpec& second, size_t most);

  // Plays until every game waits for its evaluator, and `next` has no more for the free places.
  // After `stop`, the games under way cannot be continued.
  void Advance(const Source& next, const Sink& finished, const std::stop_token& stop);
  // Has the waiting leaves evaluated; any thread may do that between two calls of `Advance`. If an
  // evaluator throws, nothing is lost, and another call asks again.
  void Flush();

  bool IsIdle() const { return playing_ == 0; }

 private:
  struct Slot {
    std::array<std::shared_ptr<const AgentSpec>, 2> agents;
    std::array<std::shared_ptr<LeafQueue>, 2> queues;
    // It is kept for the next game of the same agents.
    std::optional<GameRunner> runner;
    // Set while a game is under way.
    std::optional<uint64_t> number;
  };

  void Start(Game game, Slot& slot);
  std::shared_ptr<LeafQueue> QueueFor(const AgentSpec& agent);

  const Variant& variant_;
  std::deque<Slot> slots_;
  // One for each evaluator, for as long as a slot uses it.
  std::map<const BatchEvaluator*, std::weak_ptr<LeafQueue>> queues_;
  size_t playing_ = 0;
};

// For an agent that outlives the pool.
inline std::shared_ptr<const AgentSpec> Borrowed(const AgentSpec& agent) {
  return {std::shared_ptr<void>(), &agent};
}

}  // namespace alea
