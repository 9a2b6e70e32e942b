#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "alea/core/game/variant.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/v1/record.pb.h"

namespace alea {

class GameLabeller;

// Which game to play. With the rules and the agents, it fixes the whole game.
struct Fixture {
  uint64_t seed = 0;
  // Picks the dice and the agents' random choices.
  uint64_t index = 0;
  // Picks the start, unless `start` gives one.
  uint64_t start_index = 0;
  std::string start;
  // The second agent plays White.
  bool swapped = false;
  // If set, nothing is played: the agents search the plies of this game again. See `GameLabeller`.
  std::shared_ptr<const v1::Game> recorded;

  // Games 2k and 2k + 1 share a start, with the sides changed.
  static Fixture Paired(uint64_t seed, uint64_t n) {
    return {.seed = seed, .index = n, .start_index = n / 2, .swapped = n % 2 == 1};
  }
};

struct PlayedGame {
  v1::Game record;
  // Of both agents.
  uint64_t nodes = 0;
};

// Referees one game at a time between two agents.
class GameRunner {
 public:
  // A queue is null unless its spec has a batch evaluator. All arguments must outlive it.
  GameRunner(const Variant& variant, const std::array<const AgentSpec*, 2>& specs,
             const std::array<LeafQueue*, 2>& queues);
  ~GameRunner();

  void Start(const Fixture& fixture);
  // Plays on. True when the game is over; false when an agent waits for its queue, or on `stop`,
  // after which the game cannot be continued. Throws `InputError` for a game that does not end.
  bool Advance(const std::stop_token& stop);
  // Call once the game is over.
  PlayedGame TakeGame() { return std::move(game_); }

 private:
  const Variant& variant_;
  std::array<const AgentSpec*, 2> specs_;
  std::array<std::unique_ptr<Agent>, 2> agents_;

  // The index of White's agent.
  int white_ = 0;
  std::unique_ptr<Position> position_;
  Rng dice_;
  // By player.
  std::array<Rng, 2> search_;
  Decision decision_;
  PlayedGame game_;
  // Null until the first recorded game. The agents point to it from then on.
  std::unique_ptr<GameLabeller> labeller_;
  bool labelling_ = false;
};

}  // namespace alea
