#pragma once

// A game graph under the 100-ply rule, solved by backward induction over the clock. Players
// alternate, and every value belongs to the player who acts.

#include <cstdint>
#include <vector>

namespace alea::endgame {

struct ClockGame {
  // An action that resets the clock. With `miss_chance` it leads to node `miss`; its other
  // outcomes leave the graph, and add up to `settled`.
  struct Reset {
    uint32_t from;
    uint32_t miss;
    float miss_chance;
    float settled;
  };

  // Each node's value when the clock has run out, and always for a node without actions.
  std::vector<float> final_values;
  // The quiet moves of node i lead to `quiet[quiet_starts[i]]` and on, up to those of node i + 1.
  std::vector<uint32_t> quiet_starts = {0};
  std::vector<uint32_t> quiet;
  std::vector<Reset> resets;
};

// A node's value changes only a few times as the plies left grow, so only the changes are kept.
struct ClockValues {
  struct Change {
    uint32_t plies_left;
    float value;
  };

  // The changes of node i, by rising `plies_left`, begin at `starts[i]`. Before them it is worth 0.
  std::vector<uint32_t> starts;
  std::vector<Change> changes;

  // The value with `plies_left`, and the fewest plies that secure it.
  Change At(uint32_t node, int plies_left) const;
};

// The result does not depend on `threads`.
ClockValues Solve(const ClockGame& game, int threads);

}  // namespace alea::endgame
