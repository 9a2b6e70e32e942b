#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/rules/settings.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/training/nets/trainer.h"

namespace alea {

// Stands for the run's own earlier models.
inline constexpr std::string_view kPastOpponent = "past";

// Sets the recipe's `search` keys to those of an agent such as "minimax:nodes=1000".
void SetPlayer(std::string_view agent, Settings& recipe);

// How to learn. Early on the net changes fast, so it trains on few, fresh games and is published
// often; the window, the batch and the time between models then grow with the run.
// docs/training.md explains each key.
struct Recipe {
  // net.*
  std::string architecture = "sparse";
  int width = 128;
  int blocks = 6;
  SparseOptions sparse;

  // search.*: the agent that plays the games. `nodes` are for minimax, and the rest for MCTS.
  bool minimax = false;
  int nodes = 400;
  int max_nodes = 1600;
  int sims = 32;
  int considered = 8;
  // The search's constants, by key, where they differ from its own.
  std::map<std::string, float> constants;
  int max_sims = 128;
  int64_t growth_games = 20'000;
  // A game starts after up to this many random plies.
  int random_plies = 0;

  // opponents.*: agents, or `kPastOpponent`, who play the learner in this share of the games.
  std::vector<std::string> sparring_partners;
  double sparring_share = 0.25;

  // train.*
  double lambda = 0.85;
  double value_weight = 12;
  double learning_rate = 0.002;
  int64_t decay_steps = 2000;
  double settle_share = 0.5;
  double settled_rate = 0.03;
  AdamOptions adam;
  // How often each position is trained on, on average.
  double reuse = 3;
  int first_batch = 512;
  double batch_growth = 0.25;
  int max_batch = 2048;

  // window.*: it holds this share of all positions so far, within the two limits.
  double window_share = 0.05;
  int64_t window_min = 5000;
  size_t window_bytes = size_t{600} << 20;

  // rehearsal.*: how many readers bring older games back, once the run has this many.
  int rehearsal_readers = 6;
  int64_t rehearsal_games = 30'000;

  // publish.*: a model comes after this share of all games so far, within the two limits.
  double publish_share = 0.005;
  int64_t publish_min = 4;
  int64_t publish_max = 256;
  double average_keep = 0.9;

  // metrics.*
  double metrics_seconds = 60;
  double strength_share = 0.02;
  int strength_games = 100;
  std::string strength_agent = "mcts:sims=32";
  std::vector<std::string> opponents;

  // save.*
  double save_seconds = 600;
  // 0 keeps all.
  int64_t keep_models = 0;
  uint64_t keep_record_bytes = 0;

  // Reads the keys above, and refuses any other. For a new net, see capacity.h first.
  static Recipe Read(Settings& settings);

  // Throws `InputError` if `start`, which may be null, reads other inputs than `variant` gives.
  // `encoding` is that of a run which has begun.
  TrainerOptions TrainerFor(const Variant& variant, uint64_t seed, Device device,
                            const Model* start, const Encoding* encoding = nullptr) const;

  bool IsBatched() const;
  // Who plays the games, with `boost` times the search.
  SearchAgentConfig Player(int64_t games_so_far, double boost = 1) const;
  // About how many cores that play so one core of a sparse net's learner keeps up with.
  double CoresFed(int64_t games_so_far) const;
  // A boosted search's values deserve more trust. Its games also come from older models, so the
  // window and the average must add less delay of their own.
  float Lambda(double boost) const;
  double AverageKeep(double boost) const;
  size_t WindowPositions(int64_t positions_so_far, double boost = 1) const;
  // As above, and no more than could fit in the window's memory.
  int64_t MostWindowPositions(int64_t positions_so_far) const;
  size_t BatchSize(int64_t steps) const;
  // `progress` is the share of the budget that is gone. The rate falls to near zero towards the
  // end, which settles the weights.
  float LearningRate(int64_t steps, double progress) const;
  int64_t GamesBetweenModels(int64_t games_so_far) const;
};

}  // namespace alea
