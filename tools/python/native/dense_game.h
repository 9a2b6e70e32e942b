#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "alea/core/game/action_space.h"
#include "alea/core/game/variant.h"
#include "alea/training/nets/grid.h"

namespace alea::python {

// A variant as a dense net sees it: planes in, and a fixed list of actions out. Immutable.
class DenseGame {
 public:
  explicit DenseGame(std::shared_ptr<const Variant> variant);

  const Variant& variant() const { return *variant_; }
  const std::shared_ptr<const Variant>& shared_variant() const { return variant_; }
  bool has_attacks() const { return has_attacks_; }

  size_t rows() const { return grid_.rows; }
  size_t columns() const { return grid_.columns; }
  // Those that lie on the board come first. The others pack the features that have no cell.
  size_t planes() const { return planes_; }
  size_t board_planes() const { return grid_.features.planes; }
  size_t PlanesSize() const { return planes_ * rows() * columns(); }
  // For each feature, its index in the flattened planes.
  const std::vector<int>& places() const { return grid_.features.indices; }
  const ActionSpace::Shape& action_shape() const { return action_shape_; }
  size_t actions() const { return action_shape_.size; }

  void WritePlanes(std::span<const uint16_t> features, float* planes) const;
  void WriteMask(std::span<const int> numbers, bool* mask) const;
  // The number of each key of `leaves`.
  void Number(const LeafBatch& leaves, std::vector<int>& numbers) const;

  // Throws `InputError` unless `other` has the same rules. `what` is of that game.
  void CheckSame(const DenseGame& other, const char* what) const;

 private:
  std::shared_ptr<const Variant> variant_;
  const ActionSpace& space_;
  ActionSpace::Shape action_shape_;
  Grid grid_;
  size_t planes_;
  bool has_attacks_;
};

using GamePointer = std::shared_ptr<const DenseGame>;

// A position's inputs, and the numbers of its legal actions in their order.
struct EncodedPosition {
  LeafBatch leaf;
  std::vector<int> numbers;

  void Assign(const DenseGame& game, const Position& position);
};

}  // namespace alea::python
