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
  // It looks through at most this many wide rolls along a line.
  int rolls = kMaxDepth;
  // The textbook search: exactly `depth` actions deep, with only pruning that keeps the value.
  bool plain = false;
  // False searches every line, to check and to measure the pruning.
  bool prune = true;
  // More than one is used only by a search that is limited by neither depth nor nodes.
  int threads = 1;
  // The most that the transposition table may take.
  size_t memory_bytes = size_t{16} << 20;
  // Also values each outcome of the chosen action, beyond the budget, so that the luck of the roll
  // can be recorded. The action's value is then their mean.
  bool luck = false;

  // The constants of the selective search, which docs/search.md explains. Margins are on the value,
  // and a surprise is minus the logarithm of an action's prior.
  float reverse_futility = 0.105f;
  float futility = 0.1f;
  float delta = 0.14f;
  float pawn = 0.35f;
  float aspiration = 0.032f;
  float null_move = 4.3f;
  float probcut = 0.16f;
  float late_moves = 0.85f;
  float exchange = 90;
  float reduction = 1.1f;
  float late_reduction = 0.85f;
  float surprise_reduction = 0.75f;
  float surprise_limit = 1.8f;
  float surprise_growth = 1.35f;
  float history = 2.8f;
  float correction = 0.65f;
};

// How MCTS shares simulations among actions.
enum class MctsPolicy : uint8_t {
  // Sequential halving at the root, and PUCT below it.
  kGumbel,
  kPuct,
  // The textbook's: UCB1, which uses the priors only to order the first tries.
  kUct,
};

struct MctsOptions {
  MctsPolicy policy = MctsPolicy::kGumbel;
  // How many actions the Gumbel root compares; 0 chooses by the budget.
  int considered = 0;
  // How much the root trusts values over priors.
  float scale = 4;
  // The weight of PUCT's or UCT's bonus for few visits.
  float exploration = 0.5f;
  // An action that has not been tried is taken to be this much worse than its node.
  float first_play = 0;
  // Divides the logits of the priors, except at the Gumbel root.
  float temperature = 1.7f;
  // How little an action that is worse than its node counts in that node's value.
  float focus = 8;
  // The size of the noise on the root's priors.
  float noise = 1;
  // Starts from what the last search found below the state that the game has reached.
  bool reuse = true;
  // The most simulations that wait for the evaluator at once.
  int batch = 1;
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
  // The net or the queue values a whole run, and not only the episode at hand.
  bool whole_run = false;
};

}  // namespace alea
