#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <stop_token>
#include <utility>
#include <vector>

#include "alea/selfplay/play/game_pool.h"

namespace alea {

// Self-play with a model that is far away. The games are in two pools: while one's leaves are being
// evaluated, the other searches. For one thread.
class BatchedPlay {
 public:
  // Called on other threads. It must return soon after `stop`.
  using Evaluate = std::function<void(const LeafBatch&, Predictions&, const std::stop_token& stop)>;

  // On `stop` the games under way are dropped.
  BatchedPlay(std::shared_ptr<const Variant> variant, size_t games_per_pool, Evaluate evaluate,
              const std::stop_token& stop);
  ~BatchedPlay() { halt_.request_stop(); }

  // An agent that has its leaves evaluated here. Its games will name `model_id`.
  std::shared_ptr<const AgentSpec> AgentFor(const AgentConfig& config, std::string model_id) const;
  void Add(GamePool::Game game) { waiting_.push_back(std::move(game)); }

  // Waits for one pool's answers, plays on in it, and sends off its next leaves. Returns the games
  // that ended. If `evaluate` threw, so does this; nothing is lost, and the next call asks again.
  std::vector<v1::Game> Advance();

  // True if no game waits for a place.
  bool WantsGames() const { return waiting_.empty(); }
  bool IsIdle() const { return waiting_.empty() && pools_[0].IsIdle() && pools_[1].IsIdle(); }

 private:
  const std::shared_ptr<const Variant> variant_;
  std::stop_source halt_;
  const std::stop_callback<std::function<void()>> forward_;
  std::shared_ptr<const Net> net_;
  std::deque<GamePool::Game> waiting_;
  std::array<GamePool, 2> pools_;
  size_t next_pool_ = 0;
  // Last, since they use the pools until they are destroyed.
  std::array<std::future<void>, 2> answers_;
};

}  // namespace alea
