#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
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
  // One for each key. A leaf's sum to 1, or are all 0 if its action is not to be learned.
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

// Replaces `part` with `count` samples of a batch, from its `first`. Thread-safe.
using SampleSource = std::function<void(size_t first, size_t count, Samples& part)>;

// `batch` must outlive the source.
inline SampleSource SlicesOf(const Samples& batch) {
  return [&batch](size_t first, size_t count, Samples& part) {
    part.Clear();
    for (size_t leaf = first; leaf < first + count; ++leaf) {
      part.leaves.Add(batch.leaves.FeaturesOf(leaf), batch.leaves.KeysOf(leaf));
      part.mover_values.push_back(batch.mover_values[leaf]);
      part.policy.insert(part.policy.end(), batch.PolicyOf(leaf).begin(),
                         batch.PolicyOf(leaf).end());
    }
  };
}

}  // namespace alea
