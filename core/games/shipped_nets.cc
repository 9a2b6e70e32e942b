#include "alea/core/games/shipped_nets.h"

#include <map>
#include <mutex>

namespace alea {
namespace {

constexpr std::string_view kSource = "a built-in net";

}  // namespace

const std::vector<ModelInfo>& ShippedModelInfos() {
  static const std::vector<ModelInfo> infos = [] {
    std::vector<ModelInfo> all;
    for (const std::string_view file : ShippedModelFiles()) {
      all.push_back(ModelInfo::Of(ParseMetadata(file, kSource), kSource));
      all.back().built_in = true;
    }
    return all;
  }();
  return infos;
}

Model ShippedModel(size_t index) {
  Model model = Model::Parse(ShippedModelFiles()[index], kSource);
  model.info.built_in = true;
  return model;
}

std::shared_ptr<const SparseNet> ShippedNet(size_t index) {
  static std::mutex mutex;
  static std::map<size_t, std::shared_ptr<const SparseNet>> nets;
  const std::lock_guard lock(mutex);
  std::shared_ptr<const SparseNet>& net = nets[index];
  if (!net) net = std::make_shared<SparseNet>(ShippedModel(index));
  return net;
}

}  // namespace alea
