#include "alea/core/eval/migration.h"

#include <algorithm>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/error.h"

namespace alea {

Model Migrated(Model model, const Encoding& encoding) {
  const auto earlier =
      std::ranges::find(encoding.earlier, model.info.encoding_version, &EarlierEncoding::version);
  if (model.info.encoding != encoding.name || earlier == encoding.earlier.end() ||
      model.info.architecture != sparse::kArchitecture) {
    return model;
  }
  const SparseNet checked(model);
  const int64_t width = model.weights.at(sparse::kInputBias).shape[0];
  for (const sparse::Term& term : sparse::kTerms) {
    if (term.axis == sparse::Axis::kNone) continue;
    const std::vector<int>& sources = term.axis == sparse::Axis::kFeature ? earlier->features
                                      : term.axis == sparse::Axis::kSlot  ? earlier->slots
                                                                          : earlier->classes;
    Tensor& old = model.weights.at(term.tensor);
    Tensor now = Tensor::Of(term.Shape(encoding.Counts(), width));
    const int64_t columns = term.wide ? width : 1;
    for (int64_t row = 0; row < now.shape[0]; ++row) {
      const int source = sources.at(row);
      if (source >= old.shape[0]) {
        throw InputError("model {} has too few rows in '{}'", model.info.id, term.tensor);
      }
      if (source >= 0)
        std::copy_n(&old.values[source * columns], columns, &now.values[row * columns]);
    }
    old = std::move(now);
  }
  model.info.encoding_version = encoding.version;
  return model;
}

}  // namespace alea
