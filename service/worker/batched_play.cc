#include "alea/service/worker/batched_play.h"

#include <optional>

namespace alea {

BatchedPlay::BatchedPlay(std::shared_ptr<const Variant> variant, size_t games_per_pool,
                         Evaluate evaluate, const std::stop_token& stop)
    : variant_(std::move(variant)),
      forward_(stop, [this] { halt_.request_stop(); }),
      net_(std::make_shared<DelegatingNet>(
          Model::For(*variant_, "", {}, 0, 0).info, variant_->encoding(),
          [this, evaluate = std::move(evaluate)](const LeafBatch& leaves, Predictions& answers) {
            evaluate(leaves, answers, halt_.get_token());
          })),
      pools_{GamePool(*variant_, games_per_pool), GamePool(*variant_, games_per_pool)} {}

std::shared_ptr<const AgentSpec> BatchedPlay::AgentFor(const AgentConfig& config,
                                                       std::string model_id) const {
  AgentSpec agent = MakeAgent(config, *variant_, {.default_net = net_});
  agent.model_id = std::move(model_id);
  return std::make_shared<const AgentSpec>(std::move(agent));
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
      next, [&](uint64_t, PlayedGame game) { finished.push_back(std::move(game.record)); },
      halt_.get_token());
  if (!pool.IsIdle()) answers = std::async(std::launch::async, [&pool] { pool.Flush(); });
  next_pool_ = 1 - next_pool_;
  return finished;
}

}  // namespace alea
