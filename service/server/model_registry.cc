#include "alea/service/server/model_registry.h"

#include <algorithm>

#include "alea/core/games/shipped_nets.h"
#include "alea/core/util/text.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/limits.h"
#include "alea/training/nets/torch_module.h"

namespace alea {

void ModelRegistry::Publish(Entry model) {
  const std::lock_guard lock(mutex_);
  newest_.swap(model);
}

void ModelRegistry::Add(const Model& model) {
  Entry served = Prepare(model);
  const std::lock_guard lock(mutex_);
  added_.push_back(std::move(served));
}

ModelRegistry::Entry ModelRegistry::Newest() const {
  const std::lock_guard lock(mutex_);
  return newest_;
}

void ModelRegistry::AddShippedModels() {
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < ShippedModelFiles().size(); ++i) {
    added_.push_back(std::make_shared<const ServedModel>(ShippedModelFiles()[i], ShippedNet(i)));
  }
}

ModelRegistry::Entry ModelRegistry::Pin(const Entry& model) const {
  const std::lock_guard lock(mutex_);
  if (!model || std::ranges::count(added_, model) > 0) return model;
  std::erase(pinned_, model);
  pinned_.push_back(model);
  if (pinned_.size() > kMaxPinned) pinned_.pop_front();
  return model;
}

std::vector<ModelRegistry::Entry> ModelRegistry::All() const {
  const std::lock_guard lock(mutex_);
  std::vector<Entry> all;
  if (newest_) all.push_back(newest_);
  for (const Entry& model : added_) {
    if (!newest_ || model->info().id != newest_->info().id) all.push_back(model);
  }
  return all;
}

ModelRegistry::Entry ModelRegistry::DefaultFor(const Variant& variant,
                                               const SearchAgentConfig& agent) const {
  const std::vector<Entry> models = All();
  std::vector<ModelInfo> infos(models.size());
  std::ranges::transform(models, infos.begin(), &ServedModel::info);
  const std::optional<size_t> best = agent.DefaultModel(infos, variant);
  return best ? Pin(models[*best]) : nullptr;
}

ModelRegistry::Entry ModelRegistry::Find(std::string_view id) const {
  CheckLength("model_id", id, kMaxPhraseBytes);
  {
    const std::lock_guard lock(mutex_);
    const auto matches = [&](const Entry& model) { return model->info().id == id; };
    if (newest_ && (id.empty() || matches(newest_))) return newest_;
    if (const auto added = std::ranges::find_if(added_, matches); added != added_.end()) {
      return *added;
    }
    if (const auto pinned = std::ranges::find_if(pinned_, matches); pinned != pinned_.end()) {
      std::rotate(pinned, pinned + 1, pinned_.end());
      return pinned_.back();
    }
  }
  const std::optional<Model> stored = archive_ ? archive_(id) : std::nullopt;
  if (!stored) throw NotFound("model {} is not on offer", Quoted(id));
  return Pin(Prepare(*stored));
}

bool ModelRegistry::UsesGpu() const { return UsesCuda(device_); }

}  // namespace alea
