#include "alea/core/eval/model_list.h"

#include <algorithm>
#include <string>
#include <utility>

#include "alea/core/eval/model.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

// Half a million models.
constexpr size_t kMaxModelListBytes = size_t{16} << 20;

}  // namespace

fs::path ModelListIn(const fs::path& run) { return run / "models.txt"; }

std::vector<fs::path> ReadModelList(const fs::path& run) {
  std::vector<fs::path> models;
  std::error_code missing;
  if (!fs::exists(ModelListIn(run), missing)) {
    for (const auto& entry : fs::directory_iterator(run / "models", missing)) {
      if (StepOfModelFile(entry.path())) models.push_back(entry.path());
    }
    std::ranges::sort(models, {},
                      [](const fs::path& file) { return std::pair(StepOfModelFile(file), file); });
    return models;
  }
  const std::string names = ReadFile(ModelListIn(run), kMaxModelListBytes);
  for (const std::string_view name : Words(names)) {
    if (name.find('/') != name.npos || !StepOfModelFile(name)) {
      throw InputError("{} has the bad line {}", Quoted(ModelListIn(run).string()), Quoted(name));
    }
    models.push_back(run / "models" / name);
  }
  return models;
}

void WriteModelList(const fs::path& run, const std::vector<fs::path>& models) {
  std::string names;
  for (const fs::path& model : models) names += model.filename().string() + '\n';
  WriteFileAtomically(ModelListIn(run), names);
}

std::vector<fs::path> SpreadModelsIn(const fs::path& run, size_t most) {
  std::vector<fs::path> all = ModelsIn(run);
  if (all.empty()) throw InputError("{} is not a run's folder with models", Quoted(run.string()));
  Model::Load(run);  // Refuses a run that has lost its newest.
  if (all.size() <= most) return all;
  std::vector<fs::path> chosen(most);
  for (size_t i = 0; i < most; ++i) chosen[i] = all[i * (all.size() - 1) / (most - 1)];
  return chosen;
}

std::optional<uint64_t> StepOfModelFile(const fs::path& file) {
  const std::string id = file.stem().string();
  const std::vector<std::string_view> parts = Split(id, '-');
  const bool is_id = parts.size() == 2 && parts[0].size() >= 8 && parts[1].size() == 8 &&
                     parts[1].find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return is_id && file.extension() == ".safetensors" ? ParseNumber<uint64_t>(parts[0])
                                                     : std::nullopt;
}

}  // namespace alea
