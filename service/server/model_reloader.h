#pragma once

#include <filesystem>
#include <thread>
#include <utility>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/eval/model_list.h"
#include "alea/service/rpc/log.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/model_registry.h"

namespace alea {

// Keeps a registry's default model that of a file, or the newest of a run's folder. A model that
// cannot be served is logged, and the earlier one stays.
class ModelReloader {
 public:
  // Publishes the present model, or throws `InputError`. `registry` must outlive it.
  ModelReloader(std::filesystem::path source, ModelRegistry& registry, Logger log)
      : source_(std::move(source)), models_(registry), log_(std::move(log)), seen_(Look()) {
    models_.Publish(Model::Load(source_));
    // A request's id is only ever compared with the names that are there.
    models_.SetArchive([run = source_](std::string_view id) -> std::optional<Model> {
      for (const std::filesystem::path& file : ModelsIn(run)) {
        if (file.stem() == id) return Model::Load(file);
      }
      return std::nullopt;
    });
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!WaitFor(stop, 1)) ReloadIfChanged();
    });
  }

 private:
  using Version = std::pair<std::filesystem::path, std::filesystem::file_time_type>;

  Version Look() const {
    const std::vector<std::filesystem::path> models = ReadModelList(source_);
    const std::filesystem::path& file = models.empty() ? source_ : models.back();
    std::error_code missing;
    return {file, std::filesystem::last_write_time(file, missing)};
  }

  void ReloadIfChanged() {
    try {
      const Version now = Look();
      if (now == std::exchange(seen_, now)) return;
      const Model model = Model::Load(now.first);
      if (model.info.id == models_.Newest()->info().id) return;
      models_.Publish(model);
      log_.Info("new model", {{"model", model.info.id}});
    } catch (const std::exception& error) {
      log_.Warn("kept the earlier model", {{"error", error.what()}});
    }
  }

  const std::filesystem::path source_;
  ModelRegistry& models_;
  const Logger log_;
  Version seen_;
  std::jthread thread_;
};

}  // namespace alea
