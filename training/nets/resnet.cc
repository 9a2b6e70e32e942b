#include "alea/training/nets/resnet.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "alea/core/dice/rng.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/training/nets/grid.h"

namespace alea::resnet {
namespace {

// For one position. A batch is hundreds of them, and a small file can describe a huge layer.
constexpr int64_t kMaxLayerSize = 1 << 17;

int64_t CountOf(const std::vector<int64_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

// Half the range of a tensor's first values.
float SpreadOf(const std::string& name, const std::vector<int64_t>& shape) {
  if (shape.size() < 2 || name == "stem.place") return 0;
  // The heads start near silence, so that the first games are not bent by chance.
  const float gain = name.starts_with("policy.") || name.starts_with("value.") ? 0.1f : 1;
  const int64_t fan_in = CountOf(shape) / shape[0];
  return gain * std::sqrt(6 / static_cast<float>(fan_in));
}

// A block's second norm starts at zero, so that a net of any depth starts as a shallow one.
bool StartsAtOne(const std::string& name) {
  return name.ends_with("running_var") || name.ends_with("norm.weight") ||
         name.ends_with("norm1.weight");
}

}  // namespace

std::map<std::string, std::vector<int64_t>> Shape::TensorShapes() const {
  std::map<std::string, std::vector<int64_t>> shapes = {
      {kFeaturePlaces, {features}},
      {kSlotPlaces, {slots}},
      {"stem.global.weight", {width, globals}},
      {"stem.place", {width, rows, columns}},
      {"head.linear.weight", {head_width, head_planes * Cells()}},
      {"head.linear.bias", {head_width}},
      {"value.weight", {3, head_width}},
      {"value.bias", {3}},
      {"policy.conv.weight", {policy_planes, width, 1, 1}},
      {"policy.global.weight", {policy_globals, head_width}},
      {"policy.bias", {Outputs()}},
      {"policy.class", {classes}}};
  const auto layer = [&](const std::string& owner, const char* number, int64_t out, int64_t in,
                         int64_t side) {
    shapes[fmt::format("{}.conv{}.weight", owner, number)] = {out, in, side, side};
    for (const char* part : {"weight", "bias", "running_mean", "running_var"}) {
      shapes[fmt::format("{}.norm{}.{}", owner, number, part)] = {out};
    }
  };
  layer("stem", "", width, planes, 3);
  layer("head", "", head_planes, width, 1);
  for (int block = 0; block < blocks; ++block) {
    for (const char* number : {"1", "2"}) {
      layer(fmt::format("blocks.{}", block), number, width, width, 3);
    }
  }
  return shapes;
}

Shape Shape::Of(const Model& model) {
  const auto malformed = [&](const std::string& name) {
    return InputError("model {} lacks tensor {}, or has it in the wrong shape", model.info.id,
                      Quoted(name));
  };
  const auto size = [&](const char* name, size_t axis) {
    const auto found = model.weights.find(name);
    if (found == model.weights.end() || found->second.shape.size() <= axis ||
        found->second.values.empty()) {
      throw malformed(name);
    }
    return found->second.shape[axis];
  };
  Shape shape{.width = size("stem.place", 0),
              .rows = size("stem.place", 1),
              .columns = size("stem.place", 2),
              .planes = size("stem.conv.weight", 1),
              .globals = size("stem.global.weight", 1),
              .policy_planes = size("policy.conv.weight", 0),
              .policy_globals = size("policy.global.weight", 0),
              .head_planes = size("head.conv.weight", 0),
              .head_width = size("head.linear.weight", 0),
              .features = size(kFeaturePlaces, 0),
              .slots = size(kSlotPlaces, 0),
              .classes = size("policy.class", 0)};
  while (model.weights.contains(fmt::format("blocks.{}.conv1.weight", shape.blocks))) {
    ++shape.blocks;
  }
  const int64_t largest = std::max({shape.Inputs(), shape.Outputs(), shape.head_width,
                                    std::max(shape.width, shape.head_planes) * shape.Cells()});
  if (largest > kMaxLayerSize) {
    throw InputError("model {} has a layer of {} numbers for each position; the limit is {}",
                     model.info.id, WithCommas(largest), WithCommas(kMaxLayerSize));
  }
  const auto shapes = shape.TensorShapes();
  for (const auto& [name, wanted] : shapes) {
    const auto found = model.weights.find(name);
    if (found == model.weights.end() || found->second.shape != wanted) throw malformed(name);
  }
  for (const auto& [name, tensor] : model.weights) {
    if (!shapes.contains(name)) {
      throw InputError("model {} has the unknown tensor {}", model.info.id, Quoted(name));
    }
    const bool places = name.starts_with("grid.");
    const auto end = static_cast<double>(name == kSlotPlaces ? shape.Outputs() : shape.Inputs());
    const auto is_bad = [&](float value) {
      return value < 0 || (places && (value >= end || value != std::floor(value)));
    };
    if ((places || name.ends_with("running_var")) && std::ranges::any_of(tensor.values, is_bad)) {
      throw InputError("model {} has a value out of range in {}", model.info.id, Quoted(name));
    }
  }
  return shape;
}

Tensors NewWeights(const Encoding& encoding, int blocks, int width, uint64_t seed) {
  const Grid grid = GridOf(encoding);
  const auto shapes = Shape{.blocks = blocks,
                            .width = width,
                            .rows = grid.rows,
                            .columns = grid.columns,
                            .planes = grid.features.planes,
                            .globals = grid.features.globals,
                            .policy_planes = grid.slots.planes,
                            .policy_globals = grid.slots.globals,
                            .features = encoding.features,
                            .slots = encoding.slots,
                            .classes = encoding.classes}
                          .TensorShapes();
  // A checkpoint has four floats for each weight, and a header.
  constexpr int64_t kMostWeights = (kMaxTensorFileBytes - (1 << 20)) / (4 * sizeof(float));
  int64_t count = 0;
  for (const auto& [name, shape] : shapes) count += CountOf(shape);
  if (count > kMostWeights) {
    throw InputError("net.blocks={} and net.width={} make {} weights; the limit is {}", blocks,
                     width, WithCommas(count), WithCommas(kMostWeights));
  }

  Rng rng = Rng::For(seed, 0, Stream::kTraining);
  Tensors weights;
  for (const auto& [name, shape] : shapes) {
    const float centre = StartsAtOne(name) ? 1 : 0;
    const float spread = SpreadOf(name, shape);
    Tensor& tensor = weights[name] = Tensor::Of(shape);
    for (float& value : tensor.values) value = centre + spread * (2 * rng.UniformFloat() - 1);
  }
  weights[kFeaturePlaces].values.assign(grid.features.indices.begin(), grid.features.indices.end());
  weights[kSlotPlaces].values.assign(grid.slots.indices.begin(), grid.slots.indices.end());
  return weights;
}

}  // namespace alea::resnet
