#include "alea/core/eval/builtin_nets.h"

#include <algorithm>

namespace alea {

const std::vector<Model>& BuiltinModels() {
  static const std::vector<Model> models = [] {
    std::vector<Model> parsed;
    for (const std::string_view file : BuiltinModelFiles()) {
      parsed.push_back(Model::Parse(file, "a built-in net"));
    }
    return parsed;
  }();
  return models;
}

const Model* BuiltinModelFor(const Variant& variant) {
  const auto found = std::ranges::find_if(BuiltinModels(), [&](const Model& model) {
    return model.info.encoding == variant.encoding().name &&
           model.info.rules.combat == variant.rules().combat;
  });
  return found == BuiltinModels().end() ? nullptr : &*found;
}

}  // namespace alea
