#include "alea/core/eval/sparse_layers.h"

#include <algorithm>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::sparse {
namespace {

// An index has 16 bits.
constexpr int64_t kMaxRows = 1 << 16;
// Its square must fit in the hidden layer's integers.
constexpr float kMaxCeiling = 3.99f;

int64_t RowsOf(const Model& model, const char* tensor) {
  const auto found = model.weights.find(tensor);
  return found == model.weights.end() || found->second.shape.empty() ? 0 : found->second.shape[0];
}

// 0 if the model lacks it.
float NumberOf(const Model& model, const char* tensor, float most) {
  const auto found = model.weights.find(tensor);
  if (found == model.weights.end()) return 0;
  const std::vector<float>& values = found->second.values;
  if (values.size() == 1 && values[0] >= 0 && values[0] <= most) return values[0];
  throw InputError("tensor '{}' of model {} must be one number from 0 to {}", tensor, model.info.id,
                   most);
}

}  // namespace

Shape Shape::Of(const Model& model) {
  const std::string& id = model.info.id;
  if (model.info.architecture != kArchitecture) {
    throw InputError("model {} has the architecture {}, not '{}'", id,
                     Quoted(model.info.architecture), kArchitecture);
  }
  const Shape shape = {
      .counts = {RowsOf(model, kInputWeight), RowsOf(model, kPolicyWeight),
                 RowsOf(model, kPolicyClass)},
      .width = RowsOf(model, kInputBias),
      .inner_width = RowsOf(model, kInnerBias),
      .buckets = RowsOf(model, kValueBucket),
      .first_bucket = static_cast<int64_t>(NumberOf(model, kFirstBucket, kMaxRows)),
      .ceiling = NumberOf(model, kCeiling, kMaxCeiling)};
  if (const int64_t widest = std::max(shape.width, shape.inner_width); widest > kMaxWidth) {
    throw InputError("model {} is {} wide; the limit is {}", id, widest, kMaxWidth);
  }
  if (std::max({shape.counts.features, shape.counts.slots, shape.buckets}) > kMaxRows) {
    throw InputError("model {} has more than the limit of {} inputs or slots", id,
                     WithCommas(kMaxRows));
  }
  for (const Term& term : kTerms) {
    const std::vector<int64_t> sizes = term.Sizes(shape);
    const bool optional = term.axis == Axis::kBucket || term.axis == Axis::kUnit;
    const auto found = model.weights.find(term.tensor);
    if (found == model.weights.end()
            ? !optional || sizes[0] > 0
            : found->second.shape != sizes || found->second.values.empty()) {
      throw InputError("model {} lacks tensor '{}', or has it in the wrong shape", id, term.tensor);
    }
  }
  return shape;
}

void Shape::Describe(Tensors& weights) const {
  if (ceiling > 0) weights[kCeiling] = {{1}, {ceiling}};
  if (buckets > 0) weights[kFirstBucket] = {{1}, {static_cast<float>(first_bucket)}};
}

}  // namespace alea::sparse
