#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/training/nets/evaluator.h"

namespace alea {

// A model as a server offers it. Immutable.
struct ServedModel {
  ServedModel(const Model& model, Device device)
      : file(model.Serialize()),
        evaluator(MakeEvaluator(model, device)),
        net(evaluator->sparse()) {}

  const ModelInfo& info() const { return evaluator->info(); }

  std::string file;
  std::shared_ptr<const ModelEvaluator> evaluator;
  // Null for a model that only answers batches.
  std::shared_ptr<const SparseNet> net;
};

// The models on offer. Thread-safe; a call that has taken a model keeps it when a newer one comes.
class ModelRegistry {
 public:
  using Entry = std::shared_ptr<const ServedModel>;

  // Models that need libtorch run on `device`.
  explicit ModelRegistry(Device device = Device::kCpu) : device_(device) {}

  // Replaces the default. Throws, and keeps the earlier model, if this one is malformed or not
  // finite.
  void Publish(const Model& model);
  // Offers a model beside the default, for good.
  void Add(const Model& model);

  // The default. Null before the first `Publish`.
  Entry Newest() const;
  // The default, which then stays on offer until `kMaxPinned` others have been pinned since its
  // last use. So a client can play whole games with one model while a learner moves on.
  Entry Pin() const;
  // The default, then those that were added.
  std::vector<Entry> All() const;
  // The default for an empty id. Throws `NotFound`.
  Entry Find(std::string_view id) const;

  // It may load libtorch, so ask only once there is a model that needs it.
  bool UsesGpu() const;

 private:
  static constexpr size_t kMaxPinned = 16;

  const Device device_;
  mutable std::mutex mutex_;
  Entry newest_;
  std::vector<Entry> added_;
  // The least recently used first.
  mutable std::deque<Entry> pinned_;
};

}  // namespace alea
