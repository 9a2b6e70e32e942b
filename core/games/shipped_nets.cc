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

const std::vector<ModelInfo>& ShippedModelInfos() {
  static const std::vector<ModelInfo> infos = [] {
    std::vector<ModelInfo> all(ShippedModels().size());
    std::ranges::transform(ShippedModels(), all.begin(), &Model::info);
    return all;
  }();
  return infos;
}

}  // namespace alea
