#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace alea {

// Which of a net's policy weights score an action.
struct PolicyKey {
  // Picks the row that is multiplied with the hidden layer: on the board, piece and destination.
  uint16_t slot;
  // Picks a learned constant: on the board, the kind of exchange, check or escape.
  uint16_t action_class;
  // A further row and a further constant, which are added to those; 0 for none. On the board they
  // are the piece with its origin, and what the move wins, risks and threatens.
  uint16_t second_slot;
  uint16_t second_class;
};

// How many there are of each kind of index.
struct IndexCounts {
  int64_t features = 0;
  int64_t slots = 0;
  int64_t classes = 0;

  friend bool operator==(const IndexCounts&, const IndexCounts&) = default;
};

// How an encoding lies on a grid, for a net that convolves. Cells are numbered row by row.
struct GridLayout {
  struct Spot {
    int plane;
    int cell;
  };

  int rows = 1;
  int columns = 1;
  // One for each feature, and for each slot; nothing for one that belongs to no cell.
  std::vector<std::optional<Spot>> features;
  std::vector<std::optional<Spot>> slots;
};

// How a family of games presents itself to a net.
//
// A net knows the first so many indices of each kind, and ignores any later feature, second slot
// and second class. So a new version that only adds such indices keeps every older model working.
struct Encoding {
  std::string name;
  // Any change to the indices needs a new version.
  int version = 1;
  int features = 0;
  int slots = 0;
  int classes = 0;
  // For each feature, a group (from 0) whose members share a further row in training, so that what
  // is learned about a knight on one square holds on all of them. Negative for none, and empty if
  // no feature has one.
  std::vector<int16_t> groups;
  // Without one there is a single cell, which makes a resnet a residual MLP.
  std::optional<GridLayout> grid;
  // The versions that this one only adds to. Their models still play, and their runs go on.
  std::vector<Encoding> earlier;
  // If positive, a net with little data to learn from knows only this many features.
  int lean_features = 0;
  // Where a position's last feature is one of the `buckets` from `first_bucket` on, it tells the
  // stage of the game, and a net may have a value head for each.
  int first_bucket = 0;
  int buckets = 0;

  IndexCounts Counts() const { return {features, slots, classes}; }

  // This, or one of `earlier`. Null if there is no such version.
  const Encoding* OfVersion(int number) const {
    if (number == version) return this;
    const auto found = std::ranges::find(earlier, number, &Encoding::version);
    return found == earlier.end() ? nullptr : &*found;
  }
};

// Drops the features that a net of `known` indices ignores, and returns how many are left.
inline size_t KeepKnown(const IndexCounts& known, std::span<const uint16_t> features,
                        uint16_t* kept) {
  size_t count = 0;
  for (const uint16_t feature : features) {
    kept[count] = feature;
    count += feature < known.features ? 1 : 0;
  }
  return count;
}

// The key as such a net reads it.
inline PolicyKey KnownPart(const IndexCounts& known, PolicyKey key) {
  return {key.slot, key.action_class, key.second_slot < known.slots ? key.second_slot : uint16_t{0},
          key.second_class < known.classes ? key.second_class : uint16_t{0}};
}

// Encoded positions, end to end. Evaluators and trainers see only this, so they serve every game.
struct LeafBatch {
  std::vector<uint16_t> features;
  // One for each legal action, in the order of the legal actions.
  std::vector<PolicyKey> keys;
  // Leaf i has the features from feature_starts[i] up to feature_starts[i + 1]; likewise its keys.
  std::vector<uint32_t> feature_starts = {0};
  std::vector<uint32_t> key_starts = {0};

  size_t size() const { return feature_starts.size() - 1; }

  std::span<const uint16_t> FeaturesOf(size_t leaf) const {
    return {features.data() + feature_starts[leaf], features.data() + feature_starts[leaf + 1]};
  }
  std::span<const PolicyKey> KeysOf(size_t leaf) const {
    return {keys.data() + key_starts[leaf], keys.data() + key_starts[leaf + 1]};
  }

  void Add(std::span<const uint16_t> leaf_features, std::span<const PolicyKey> leaf_keys) {
    features.insert(features.end(), leaf_features.begin(), leaf_features.end());
    keys.insert(keys.end(), leaf_keys.begin(), leaf_keys.end());
    feature_starts.push_back(static_cast<uint32_t>(features.size()));
    key_starts.push_back(static_cast<uint32_t>(keys.size()));
  }

  void Clear() {
    features.clear();
    keys.clear();
    feature_starts.resize(1);
    key_starts.resize(1);
  }
};

// A net's answers for a `LeafBatch`.
struct Predictions {
  // One for each leaf, for its player to act.
  std::vector<float> mover_values;
  // One for each key.
  std::vector<float> logits;
};

}  // namespace alea
