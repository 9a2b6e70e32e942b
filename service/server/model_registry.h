#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/training/nets/net_kinds.h"

namespace alea {

// A model as a server offers it. Immutable.
struct ServedModel {
  ServedModel(const Model& model, Device device)
      : bytes(model.Serialize()),
        file(bytes),
        evaluator(LoadNet(model, device)),
        net(AsSparse(evaluator)) {}
  // For a file that lasts as long as the program.
  ServedModel(std::string_view lasting_file, const std::shared_ptr<const SparseNet>& its_net)
      : file(lasting_file), evaluator(its_net), net(its_net) {}
  // For a net that has no file.
  explicit ServedModel(std::shared_ptr<const Net> its_net) : evaluator(std::move(its_net)) {}
  ServedModel(const ServedModel&) = delete;
  ServedModel& operator=(const ServedModel&) = delete;

  const ModelInfo& info() const { return evaluator->info(); }
  Model Stored() const { return Model::Parse(file, "a served model"); }

  // Empty where `file` lies elsewhere.
  std::string bytes;
  std::string_view file;
  std::shared_ptr<const Net> evaluator;
  // Null for a model that only answers batches.
  std::shared_ptr<const SparseNet> net;
};

// The models on offer. Thread-safe; a call that has taken a model keeps it when a newer one comes.
class ModelRegistry {
 public:
  using Entry = std::shared_ptr<const ServedModel>;

  // Models that need libtorch run on `device`.
  explicit ModelRegistry(Device device = Device::kCpu) : device_(device) {}

  // Makes a model ready to be offered. Throws if it is malformed or not finite.
  Entry Prepare(const Model& model) const {
    return std::make_shared<const ServedModel>(model, device_);
  }
  // Replaces the model of a source, such as a run. Sources count from 0, whose model is the
  // default, and each must publish before the next.
  void Publish(Entry model, size_t source = 0);
  void Publish(const Model& model, size_t source = 0) { Publish(Prepare(model), source); }
  // Offers a model beside the default, for good.
  void Add(const Model& model);
  void AddShippedModels();
  // Where to look for a model that is no longer held. Set it before any call.
  void SetArchive(std::function<std::optional<Model>(std::string_view id)> archive) {
    archive_ = std::move(archive);
  }

  // The default. Null before the first `Publish`.
  Entry Newest() const;
  // The newest model of the first source that learns the same rules, or else `model`.
  Entry NewestLike(const Entry& model) const;
  // For a model whose id is given out: it stays on offer until `kMaxPinned` others have been pinned
  // since its last use. So a client can play whole games with one model while a learner moves on.
  // Returns `model`, which may be null.
  Entry Pin(const Entry& model) const;
  // The newest of each source, then those that were added.
  std::vector<Entry> All() const;
  // The one that `agent` takes for `variant`, pinned. Null if it takes none.
  Entry DefaultFor(const Variant& variant, const SearchAgentConfig& agent) const;
  // The default for an empty id. Throws `NotFound`.
  Entry Find(std::string_view id) const;

  // It may load libtorch, so ask only once there is a model that needs it.
  bool UsesGpu() const;

 private:
  static constexpr size_t kMaxPinned = 16;

  const Device device_;
  std::function<std::optional<Model>(std::string_view id)> archive_;
  mutable std::mutex mutex_;
  std::vector<Entry> newest_;
  std::vector<Entry> added_;
  // The least recently used first.
  mutable std::deque<Entry> pinned_;
};

}  // namespace alea
