#include "alea/core/games/shipped_nets.h"

#include <algorithm>

namespace alea {

const std::vector<Model>& ShippedModels() {
  static const std::vector<Model> models = [] {
    std::vector<Model> parsed;
    for (const std::string_view file : ShippedModelFiles()) {
      parsed.push_back(Model::Parse(file, "a built-in net"));
    }
    return parsed;
  }();
  return models;
}

const Model* ShippedModelFor(const Variant& variant) {
  const auto found = std::ranges::find_if(ShippedModels(), [&](const Model& model) {
    return model.info.encoding == variant.encoding().name &&
           model.info.rules.combat == variant.rules().combat;
  });
  return found == ShippedModels().end() ? nullptr : &*found;
}

}  // namespace alea
