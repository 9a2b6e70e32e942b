#include "alea/service/server/model_registry.h"

#include <algorithm>

#include "alea/core/games/shipped_nets.h"
#include "alea/core/util/text.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/limits.h"
#include "alea/training/nets/torch_module.h"

namespace alea {

void ModelRegistry::Publish(Entry model, size_t source) {
  const std::lock_guard lock(mutex_);
  if (source == newest_.size()) newest_.emplace_back();
  newest_.at(source).swap(model);
}

void ModelRegistry::Add(const Model& model) {
  Entry served = Prepare(model);
  const std::lock_guard lock(mutex_);
  added_.push_back(std::move(served));
}

ModelRegistry::Entry ModelRegistry::Newest() const {
  const std::lock_guard lock(mutex_);
  return newest_.empty() ? nullptr : newest_.front();
}

ModelRegistry::Entry ModelRegistry::NewestLike(const Entry& model) const {
  const std::lock_guard lock(mutex_);
  for (const Entry& newest : newest_) {
    if (newest->info().rules.toml == model->info().rules.toml) return newest;
  }
  return model;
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
  for (const std::vector<Entry>* models : {&newest_, &added_}) {
    for (const Entry& model : *models) {
      const auto is_same = [&](const Entry& other) { return other->info().id == model->info().id; };
      if (std::ranges::none_of(all, is_same)) all.push_back(model);
    }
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
    if (id.empty() && !newest_.empty()) return newest_.front();
    for (const std::vector<Entry>* models : {&newest_, &added_}) {
      if (const auto found = std::ranges::find_if(*models, matches); found != models->end()) {
        return *found;
      }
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
