#pragma once

#include <cstddef>
#include <cstdint>

#include "alea/core/rules/settings.h"
#include "alea/training/trainer.h"

namespace alea {

// How to learn. Early on the net changes fast, so it trains on few, fresh games and is published
// often; the window, the batch and the time between models then grow with the run.
struct Recipe {
  // net.*
  int width = 64;

  // search.*: the keys of the `mcts` agent that plays the games.
  int sims = 32;
  int considered = 8;
  double scale = 2;
  double exploration = 0.7;

  // train.*
  double lambda = 0.85;
  double value_weight = 12;
  double learning_rate = 0.003;
  // How often each position is trained on, on average.
  double reuse = 3;
  int max_batch = 2048;

  // window.*: it holds this share of all positions so far, within the two limits.
  double window_share = 0.15;
  int64_t window_min = 5000;
  size_t window_bytes = size_t{600} << 20;

  // Reads the keys above, and refuses any other.
  static Recipe Read(Settings& settings);

  TrainerOptions TrainerFor(const Encoding& encoding, uint64_t seed) const {
    return {encoding, width, seed, static_cast<float>(value_weight)};
  }

  size_t WindowPositions(int64_t positions_so_far) const;
  size_t BatchSize(int64_t steps) const;
  // `progress` is the share of the time that is gone. The rate falls to near zero over the second
  // half, which settles the weights.
  float LearningRate(int64_t steps, double progress) const;
  static int64_t GamesBetweenModels(int64_t games_so_far);
};

}  // namespace alea
