#pragma once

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

// A released version of an encoding, as data. For each index of today it gives the index that
// meant the same, or -1 if none did, so that a sparse model of that version keeps its values.
struct EarlierEncoding {
  int version = 1;
  std::vector<int> features;
  std::vector<int> slots;
  std::vector<int> classes;
};

// How a family of games presents itself to a net.
struct Encoding {
  std::string name;
  // Any change to the meaning of an index needs a new version, and the old one in `earlier`.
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
  std::vector<EarlierEncoding> earlier;

  IndexCounts Counts() const { return {features, slots, classes}; }
};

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
