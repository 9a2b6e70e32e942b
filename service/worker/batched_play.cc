#include "alea/service/worker/batched_play.h"

#include <optional>

namespace alea {

BatchedPlay::BatchedPlay(std::shared_ptr<const Variant> variant, size_t games_per_pool,
                         Evaluate evaluate, const std::stop_token& stop)
    : variant_(std::move(variant)),
      forward_(stop, [this] { halt_.request_stop(); }),
      evaluate_(std::move(evaluate)),
      pools_{GamePool(*variant_, games_per_pool), GamePool(*variant_, games_per_pool)} {}

std::shared_ptr<const Net> BatchedPlay::NetFor(const std::string& id) {
  std::shared_ptr<const Net>& net = nets_[id];
  if (net) return net;
  ModelInfo info = Model::For(*variant_, "", {}, 0, 0).info;
  info.id = id;
  net = std::make_shared<DelegatingNet>(info, variant_->encoding(),
                                        [this, id](const LeafBatch& leaves, Predictions& answers) {
                                          evaluate_(leaves, answers, id, halt_.get_token());
                                        });
  return net;
}

void BatchedPlay::Add(const Assignment& assignment) {
  const auto find_net = [&](const std::string& id) {
    return assignment.nets.contains(id) ? assignment.nets.at(id) : NetFor(id);
  };
  for (int n = 0; n < assignment.work.starts_size(); ++n) {
    GamePool::Game game = reader_.GameOf(*variant_, assignment.work, n, find_net);
    AgentSpec own = *game.agents[0];
    own.model_id = assignment.work.model_id();
    const bool is_self_play = game.agents[0] == game.agents[1];
    game.agents[0] = std::make_shared<const AgentSpec>(std::move(own));
    if (is_self_play) game.agents[1] = game.agents[0];
    waiting_.push_back(std::move(game));
  }
}

std::vector<v1::Game> BatchedPlay::Advance() {
  GamePool& pool = pools_[next_pool_];
  std::future<void>& answers = answers_[next_pool_];
  // After a failure the leaves are still waiting.
  answers.valid() ? answers.get() : pool.Flush();
  const auto next = [&]() -> std::optional<GamePool::Game> {
    if (waiting_.empty()) return std::nullopt;
    GamePool::Game game = std::move(waiting_.front());
    waiting_.pop_front();
    return game;
  };
  std::vector<v1::Game> finished;
  pool.Advance(
      next,
      [&](uint64_t number, PlayedGame game) {
        finished.push_back(WorkReader::RecordOf(number, std::move(game)));
      },
      halt_.get_token());
  if (!pool.IsIdle()) answers = std::async(std::launch::async, [&pool] { pool.Flush(); });
  next_pool_ = 1 - next_pool_;
  return finished;
}

}  // namespace alea
