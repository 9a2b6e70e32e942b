#pragma once

#include <filesystem>
#include <thread>
#include <utility>
#include <vector>

#include "alea/service/rpc/log.h"
#include "alea/service/server/model_registry.h"

namespace alea {

// Keeps a registry's models those of some files, or the newest of some runs' folders. A model that
// cannot be served is logged, and the earlier one stays.
class ModelReloader {
 public:
  static constexpr size_t kMaxSources = 64;

  // Publishes the present models, or throws `InputError`. The first is the default. `registry` must
  // outlive it.
  ModelReloader(std::vector<std::filesystem::path> sources, ModelRegistry& registry, Logger log);

 private:
  using Version = std::pair<std::filesystem::path, std::filesystem::file_time_type>;

  Version Look(size_t source) const;
  void ReloadIfChanged(size_t source);

  const std::vector<std::filesystem::path> sources_;
  ModelRegistry& models_;
  const Logger log_;
  std::vector<Version> seen_;
  std::jthread thread_;
};

}  // namespace alea
