#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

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

// The models on offer. Thread-safe; a call that has taken a model keeps it when a newer one comes.
class ModelShelf {
 public:
  // Throws, and keeps the earlier model, if this one is malformed or not finite.
  void Publish(const Model& model);

  // Null before the first `Publish`.
  std::shared_ptr<const ServedModel> Newest() const;
  // The newest, which then stays on offer until `kMaxPinned` others have been pinned. So a client
  // can play whole games with one model while a learner moves on.
  std::shared_ptr<const ServedModel> Pin() const;
  // The newest for an empty id. Null if the model is not on offer.
  std::shared_ptr<const ServedModel> Find(std::string_view id) const;

 private:
  static constexpr size_t kMaxPinned = 16;

  mutable std::mutex mutex_;
  std::shared_ptr<const ServedModel> newest_;
  mutable std::deque<std::shared_ptr<const ServedModel>> pinned_;
};

}  // namespace alea
