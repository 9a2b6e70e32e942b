#pragma once

// The tensors of a `resnet` model, whose forward pass docs/formats.md gives. None of this needs
// libtorch.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/game/encoding.h"

namespace alea::resnet {

inline constexpr const char* kArchitecture = "resnet";
inline constexpr const char* kFeaturePlaces = "grid.features";
inline constexpr const char* kSlotPlaces = "grid.slots";
inline constexpr int kMaxBlocks = 100;
inline constexpr int kMaxWidth = 1024;
inline constexpr double kNormEpsilon = 1e-5;

struct Shape {
  int64_t blocks = 0;
  int64_t width = 0;
  int64_t rows = 0;
  int64_t columns = 0;
  // Of the input and of the policy, as in `Places`.
  int64_t planes = 0;
  int64_t globals = 0;
  int64_t policy_planes = 0;
  int64_t policy_globals = 0;
  // The convolution and the hidden layer that the value and the global slots share.
  int64_t head_planes = 8;
  int64_t head_width = 128;
  // As in `Encoding`.
  int64_t features = 0;
  int64_t slots = 0;
  int64_t classes = 0;

  // Throws `InputError` unless the model has exactly the tensors of a resnet, and sound places.
  static Shape Of(const Model& model);

  bool Fits(const Encoding& encoding) const {
    return features == encoding.features && slots == encoding.slots && classes == encoding.classes;
  }
  int64_t Cells() const { return rows * columns; }
  int64_t Inputs() const { return planes * Cells() + globals; }
  int64_t Outputs() const { return policy_planes * Cells() + policy_globals; }
  std::map<std::string, std::vector<int64_t>> TensorShapes() const;

  friend auto operator<=>(const Shape&, const Shape&) = default;
};

// Random weights, with the game's grid. Throws `InputError` if they would not fit in a checkpoint.
Tensors NewWeights(const Encoding& encoding, int blocks, int width, uint64_t seed);

}  // namespace alea::resnet
