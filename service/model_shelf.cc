#include "alea/service/model_shelf.h"

namespace alea {

void ModelShelf::Publish(const Model& model) {
  auto served = std::make_shared<const ServedModel>(model);
  const std::lock_guard lock(mutex_);
  newest_.swap(served);
}

std::shared_ptr<const ServedModel> ModelShelf::Newest() const {
  const std::lock_guard lock(mutex_);
  return newest_;
}

std::shared_ptr<const ServedModel> ModelShelf::Pin() const {
  const std::lock_guard lock(mutex_);
  if (pinned_.empty() || pinned_.back() != newest_) pinned_.push_back(newest_);
  if (pinned_.size() > kMaxPinned) pinned_.pop_front();
  return newest_;
}

std::shared_ptr<const ServedModel> ModelShelf::Find(std::string_view id) const {
  const std::lock_guard lock(mutex_);
  if (id.empty() || id == newest_->net->info().id) return newest_;
  for (const std::shared_ptr<const ServedModel>& model : pinned_) {
    if (id == model->net->info().id) return model;
  }
  return nullptr;
}

}  // namespace alea
