#include "alea/selfplay/play/game_pool.h"

#include <utility>

namespace alea {

size_t GamePool::SizeFor(const AgentSpec& first, const AgentSpec& second, size_t most) {
  const bool has_engine = first.engine_log || second.engine_log;
  return !has_engine && (first.batch_evaluator || second.batch_evaluator) ? most : 1;
}

void GamePool::Advance(const Source& next, const Sink& finished, const std::stop_token& stop) {
  for (Slot& slot : slots_) {
    while (!stop.stop_requested() && (!slot.number || slot.runner->Advance(stop))) {
      if (slot.number) {
        --playing_;
        finished(*std::exchange(slot.number, std::nullopt), slot.runner->TakeGame());
      }
      std::optional<Game> game = next();
      if (!game) break;
      Start(*std::move(game), slot);
    }
  }
}

void GamePool::Flush() {
  std::erase_if(queues_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [evaluator, queue] : queues_) queue.lock()->Flush();
}

void GamePool::Start(Game game, Slot& slot) {
  if (slot.agents != game.agents) {
    slot.runner.reset();
    slot.queues = {QueueFor(*game.agents[0]), QueueFor(*game.agents[1])};
    slot.agents = std::move(game.agents);
    slot.runner.emplace(variant_, std::array{slot.agents[0].get(), slot.agents[1].get()},
                        std::array{slot.queues[0].get(), slot.queues[1].get()});
  }
  slot.runner->Start(game.fixture);
  slot.number = game.number;
  ++playing_;
}

std::shared_ptr<LeafQueue> GamePool::QueueFor(const AgentSpec& agent) {
  if (!agent.batch_evaluator) return nullptr;
  std::weak_ptr<LeafQueue>& known = queues_[agent.batch_evaluator.get()];
  std::shared_ptr<LeafQueue> queue = known.lock();
  if (!queue) known = queue = std::make_shared<LeafQueue>(*agent.batch_evaluator);
  return queue;
}

}  // namespace alea
