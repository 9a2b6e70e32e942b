#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "alea/core/game/encoding.h"

namespace alea {

// Encoded positions with what a net should say of them.
struct Samples {
  LeafBatch leaves;
  // One for each leaf, for its player to act.
  std::vector<float> mover_values;
  // One for each leaf: 1 if its game, or its battle in a run, was drawn.
  std::vector<uint8_t> drawn;
  // One for each key. A leaf's sum to 1.
  std::vector<float> policy;

  size_t size() const { return leaves.size(); }

  std::span<const float> PolicyOf(size_t leaf) const {
    return {policy.data() + leaves.key_starts[leaf], policy.data() + leaves.key_starts[leaf + 1]};
  }

  void Clear() {
    leaves.Clear();
    mover_values.clear();
    drawn.clear();
    policy.clear();
  }
};

}  // namespace alea
