#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "alea/service/worker/inbox.h"
#include "alea/service/worker/work_reader.h"

namespace alea {

// Self-play with a model that is far away. The games are in two pools: while one's leaves are being
// evaluated, the other searches. For one thread.
class BatchedPlay {
 public:
  // Called on other threads. It must return soon after `stop`.
  using Evaluate = std::function<void(const LeafBatch&, Predictions&, const std::string& model_id,
                                      const std::stop_token& stop)>;

  // On `stop` the games under way are dropped.
  BatchedPlay(std::shared_ptr<const Variant> variant, size_t games_per_pool, Evaluate evaluate,
              const std::stop_token& stop);
  ~BatchedPlay() { halt_.request_stop(); }

  // All of the assignment's games. They name its model, though each batch goes to the newest.
  void Add(const Assignment& assignment);

  // Waits for one pool's answers, plays on in it, and sends off its next leaves. Returns the games
  // that ended. If `evaluate` threw, so does this; nothing is lost, and the next call asks again.
  std::vector<v1::Game> Advance();

  // True if no game waits for a place.
  bool WantsGames() const { return waiting_.empty(); }
  bool IsIdle() const { return waiting_.empty() && pools_[0].IsIdle() && pools_[1].IsIdle(); }

 private:
  std::shared_ptr<const Net> NetFor(const std::string& id);

  const std::shared_ptr<const Variant> variant_;
  std::stop_source halt_;
  const std::stop_callback<std::function<void()>> forward_;
  const Evaluate evaluate_;
  // By model id. Games of any age share the one for the newest model, and so a batch.
  std::map<std::string, std::shared_ptr<const Net>> nets_;
  WorkReader reader_;
  std::deque<GamePool::Game> waiting_;
  std::array<GamePool, 2> pools_;
  size_t next_pool_ = 0;
  // Last, since they use the pools until they are destroyed.
  std::array<std::future<void>, 2> answers_;
};

}  // namespace alea
