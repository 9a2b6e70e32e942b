#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "alea/selfplay/play/game_pool.h"
#include "alea/v1/self_play_service.pb.h"

namespace alea {

// Turns a learner's work into games, for one thread. It keeps the latest agents, so that a pool
// can use their memory again.
class WorkReader {
 public:
  // Gives the net for a model's id. The empty id is the learner's own.
  using FindNet = std::function<std::shared_ptr<const Net>(const std::string& id)>;

  // Game `n` of `work`. `opponent`, if given, plays in place of the one that the work describes.
  GamePool::Game GameOf(const Variant& variant, const v1::FetchWorkResponse& work, int n,
                        const FindNet& find_net, const AgentSpec* opponent = nullptr);

  // The record of a game that came of `GameOf`, by its number.
  static v1::Game RecordOf(uint64_t number, PlayedGame game);

 private:
  struct Known {
    const Variant* variant;
    std::shared_ptr<const Net> net;
    std::shared_ptr<const AgentSpec> agent;
  };

  std::shared_ptr<const AgentSpec> AgentFor(const Variant& variant, const std::string& text,
                                            const std::shared_ptr<const Net>& net);

  std::vector<Known> known_;
};

// Plays one game to its end, or until `stop`.
std::optional<v1::Game> PlayAlone(GamePool& pool, GamePool::Game game, const std::stop_token& stop);

}  // namespace alea
