#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/core/eval/sparse_net.h"

namespace alea {

inline constexpr int kMaxDepth = 64;

// A search ends at the first limit that it reaches. Zero means no limit.
struct Budget {
  // Positions for minimax, and simulations for MCTS.
  uint64_t nodes = 0;
  double seconds = 0;
};

struct MinimaxOptions {
  int depth = kMaxDepth;
  // The textbook search: exactly `depth` actions deep, with only pruning that keeps the value.
  bool plain = false;
  // False searches every line, to check and to measure the pruning.
  bool prune = true;
  // More than one is used only by a search that is limited by neither depth nor nodes.
  int threads = 1;
  // The most that the transposition table may take.
  size_t memory_bytes = size_t{16} << 20;
};

struct MctsOptions {
  // How many actions the Gumbel root compares; 0 chooses by the budget.
  int considered = 0;
  // How much the root trusts values over priors.
  float scale = 4;
  // PUCT's weight on the prior, below the root.
  float exploration = 0.5f;
  // The size of the root's Gumbel noise. At 0 a position always gets the same action.
  float noise = 1;
  // The search ends early rather than take more.
  size_t memory_bytes = size_t{256} << 20;
};

struct SearchConfig {
  std::variant<MinimaxOptions, MctsOptions> algorithm;
  Budget budget;

  // The first of these that is set evaluates. The queue serves MCTS only, and must outlive it.
  LeafQueue* queue = nullptr;
  std::shared_ptr<const SparseNet> net;
  // One of `Variant::Heuristics`.
  std::string heuristic;
};

}  // namespace alea
