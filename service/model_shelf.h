#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "alea/core/eval/model.h"
#include "alea/core/eval/sparse_net.h"

namespace alea {

// A model as a server offers it. Immutable.
struct ServedModel {
  explicit ServedModel(const Model& model)
      : file(model.Serialize()), net(std::make_shared<SparseNet>(model)) {}

  std::string file;
  std::shared_ptr<const SparseNet> net;
};

// The model on offer. Thread-safe; a call that has taken a model keeps it when a newer one comes.
class ModelShelf {
 public:
  // Throws, and keeps the earlier model, if this one is malformed or not finite.
  void Publish(const Model& model) {
    auto served = std::make_shared<const ServedModel>(model);
    const std::lock_guard lock(mutex_);
    newest_.swap(served);
  }

  // Null before the first `Publish`.
  std::shared_ptr<const ServedModel> Newest() const {
    const std::lock_guard lock(mutex_);
    return newest_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const ServedModel> newest_;
};

}  // namespace alea
