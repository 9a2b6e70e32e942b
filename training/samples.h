#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "alea/core/game/encoding.h"

namespace alea {

// Encoded positions with what a net should say of them.
struct Samples {
  LeafBatch leaves;
  // One for each leaf, for its player to act.
  std::vector<float> mover_values;
  // One for each key. A leaf's sum to 1.
  std::vector<float> policy;

  size_t size() const { return leaves.size(); }

  std::span<const float> PolicyOf(size_t leaf) const {
    return {policy.data() + leaves.key_starts[leaf], policy.data() + leaves.key_starts[leaf + 1]};
  }

  void Add(const Samples& from, size_t leaf) {
    leaves.Add(from.leaves.FeaturesOf(leaf), from.leaves.KeysOf(leaf));
    mover_values.push_back(from.mover_values[leaf]);
    const std::span<const float> shares = from.PolicyOf(leaf);
    policy.insert(policy.end(), shares.begin(), shares.end());
  }

  void Clear() {
    leaves.Clear();
    mover_values.clear();
    policy.clear();
  }
};

}  // namespace alea
