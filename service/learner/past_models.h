#pragma once

#include <cstdint>
#include <deque>

#include "alea/core/dice/rng.h"
#include "alea/service/server/model_registry.h"

namespace alea {

// The few earlier models that stand for a run's past: one each time that its games have grown by
// half, so the oldest has seen about a quarter of them.
class PastModels {
 public:
  void Offer(const ModelRegistry::Entry& model) {
    if (!models_.empty() && 2 * model->info().games <= 3 * models_.back()->info().games) return;
    models_.push_back(model);
    if (models_.size() > kMost) models_.pop_front();
  }

  // There must have been an offer.
  const ModelRegistry::Entry& Pick(uint64_t key) const {
    return models_[Mix(key) % models_.size()];
  }
  const std::deque<ModelRegistry::Entry>& all() const { return models_; }

 private:
  static constexpr size_t kMost = 4;

  std::deque<ModelRegistry::Entry> models_;
};

}  // namespace alea
