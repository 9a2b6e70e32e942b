#include "alea/service/server/model_reloader.h"

#include "alea/core/eval/model_list.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/stop_after.h"

namespace alea {

ModelReloader::ModelReloader(std::vector<std::filesystem::path> sources, ModelRegistry& registry,
                             Logger log)
    : sources_(std::move(sources)), models_(registry), log_(std::move(log)) {
  CheckCount("runs and models", sources_.size(), kMaxSources);
  for (size_t source = 0; source < sources_.size(); ++source) {
    seen_.push_back(Look(source));
    models_.Publish(Model::Load(sources_[source]), source);
  }
  // A request's id is only ever compared with the names that are there.
  models_.SetArchive([runs = sources_](std::string_view id) -> std::optional<Model> {
    for (const std::filesystem::path& run : runs) {
      for (const std::filesystem::path& file : ModelsIn(run)) {
        if (file.stem() == id) return Model::Load(file);
      }
    }
    return std::nullopt;
  });
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!WaitFor(stop, 1)) {
      for (size_t source = 0; source < sources_.size(); ++source) ReloadIfChanged(source);
    }
  });
}

ModelReloader::Version ModelReloader::Look(size_t source) const {
  const std::vector<std::filesystem::path> models = ReadModelList(sources_[source]);
  const std::filesystem::path& file = models.empty() ? sources_[source] : models.back();
  std::error_code missing;
  return {file, std::filesystem::last_write_time(file, missing)};
}

void ModelReloader::ReloadIfChanged(size_t source) {
  try {
    const Version now = Look(source);
    if (now == std::exchange(seen_[source], now)) return;
    const Model model = Model::Load(now.first);
    models_.Publish(model, source);
    log_.Info("new model", {{"model", model.info.id}, {"source", sources_[source].native()}});
  } catch (const std::exception& error) {
    log_.Warn("kept the earlier model", {{"error", error.what()}});
  }
}

}  // namespace alea
