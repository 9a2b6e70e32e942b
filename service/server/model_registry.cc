#include "alea/service/server/model_registry.h"

#include <algorithm>

#include "alea/core/util/text.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/limits.h"
#include "alea/training/nets/torch_module.h"

namespace alea {

void ModelRegistry::Publish(const Model& model) {
  Entry served = std::make_shared<const ServedModel>(model, device_);
  const std::lock_guard lock(mutex_);
  newest_.swap(served);
}

void ModelRegistry::Add(const Model& model) {
  Entry served = std::make_shared<const ServedModel>(model, device_);
  const std::lock_guard lock(mutex_);
  added_.push_back(std::move(served));
}

ModelRegistry::Entry ModelRegistry::Newest() const {
  const std::lock_guard lock(mutex_);
  return newest_;
}

ModelRegistry::Entry ModelRegistry::Pin() const {
  const std::lock_guard lock(mutex_);
  if (!newest_) return nullptr;
  std::erase(pinned_, newest_);
  pinned_.push_back(newest_);
  if (pinned_.size() > kMaxPinned) pinned_.pop_front();
  return newest_;
}

std::vector<ModelRegistry::Entry> ModelRegistry::All() const {
  const std::lock_guard lock(mutex_);
  std::vector<Entry> all = added_;
  if (newest_) all.insert(all.begin(), newest_);
  return all;
}

ModelRegistry::Entry ModelRegistry::Find(std::string_view id) const {
  CheckLength("model_id", id, kMaxPhraseBytes);
  const std::lock_guard lock(mutex_);
  const auto matches = [&](const Entry& model) { return model->info().id == id; };
  if (newest_ && (id.empty() || matches(newest_))) return newest_;
  if (const auto added = std::ranges::find_if(added_, matches); added != added_.end()) {
    return *added;
  }
  const auto pinned = std::ranges::find_if(pinned_, matches);
  if (pinned == pinned_.end()) throw NotFound("model {} is not on offer", Quoted(id));
  std::rotate(pinned, pinned + 1, pinned_.end());
  return pinned_.back();
}

bool ModelRegistry::UsesGpu() const { return UsesCuda(device_); }

}  // namespace alea
