#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/training/run/recipe.h"
#include "alea/v1/self_play_service.pb.h"

namespace alea {

// Who plays each game of a run, and from where. That depends only on the seed and the game's index.
// Immutable.
class Lineup {
 public:
  // What changes as the run goes on.
  struct Stage {
    int64_t games = 0;
    double boost = 1;
    std::string model_id;
    // Who stands for the run's past.
    std::string past_id;
  };

  // Loads the recipe's opponents, or throws `InputError`. The references must outlive it.
  Lineup(const Variant& variant, const Recipe& recipe, uint64_t seed,
         const AgentContext& context = {});

  // Adds `count` games to `work`, from its first index. A worker elsewhere plays self-play in place
  // of an opponent that only this process can run.
  void Fill(const Stage& stage, int count, bool is_local, v1::FetchWorkResponse& work) const;

  uint64_t seed() const { return seed_; }
  // The models of opponents that name a file, which workers fetch.
  const std::vector<Model>& models() const { return models_; }
  // An opponent that no worker may be asked to run, such as a UCI engine, by its text. Or null.
  const AgentSpec* LocalOpponent(std::string_view text) const;
  bool HasLocalOpponents() const { return !local_.empty(); }
  bool HasPastOpponent() const;

 private:
  std::string StartOfGame(uint64_t index, Rng& rng) const;

  const Variant& variant_;
  const Recipe& recipe_;
  const uint64_t seed_;
  // With `kPastOpponent` as the agent for that.
  std::vector<v1::Opponent> opponents_;
  std::vector<AgentSpec> local_;
  std::vector<Model> models_;
};

}  // namespace alea
