#include "alea/training/run_folder.h"

#include <algorithm>
#include <utility>

#include "alea/core/rules/load_variant.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr int kRunFormatVersion = 1;
// It is written last, so its presence marks a whole run.
constexpr const char* kMarker = "run.toml";
constexpr const char* kRules = "rules.toml";
constexpr const char* kRecipe = "recipe.toml";
constexpr const char* kCheckpoint = "checkpoint.safetensors";
constexpr const char* kLock = "learner.lock";

bool Exists(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

// The lock file also marks a folder whose first learner died before it wrote the marker.
File Claim(const fs::path& path) {
  CreateFolder(path);
  if (!Exists(path / kMarker) && !Exists(path / kLock) && !fs::is_empty(path)) {
    throw InputError("{} already holds files that are not a run; choose a new or empty folder",
                     Quoted(path.string()));
  }
  return File::Lock(path / kLock, "another learner");
}

void CheckSameRun(const fs::path& path, const RuleSet& rules) {
  const int64_t version = ReadTomlFile(path / kMarker).Int("format_version", 0, 1, INT32_MAX);
  if (version != kRunFormatVersion) {
    throw InputError("{} has run format {}, and this release reads {}; upgrade Alea",
                     Quoted(path.string()), version, kRunFormatVersion);
  }
  // Compiled again, so that a default which a later release adds makes no difference.
  const auto stored = LoadStoredVariant(ReadTextFile(path / kRules, kMaxTomlBytes),
                                        Quoted((path / kRules).string()));
  if (stored->rules().toml != rules.toml) {
    throw InputError(
        "{} holds a run of {} under other rules (see its {}). Leave out --game and "
        "--set to go on with it, or choose a new folder",
        Quoted(path.string()), Quoted(stored->rules().name), kRules);
  }
}

void ForEachCounter(Checkpoint& checkpoint, const auto& visit) {
  visit("steps", checkpoint.steps);
  visit("positions", checkpoint.positions);
  visit("credit", checkpoint.credit);
  visit("seconds", checkpoint.clock.seconds);
  visit("stretch_seconds", checkpoint.clock.stretch_seconds);
  visit("stretch_done", checkpoint.clock.stretch_done);
  visit("metrics_bytes", checkpoint.metrics_bytes);
}

}  // namespace

RunFolder::RunFolder(const fs::path& path, const RuleSet& rules) : path_(path), lock_(Claim(path)) {
  if (Exists(path_ / kMarker)) {
    CheckSameRun(path_, rules);
  } else {
    WriteFileAtomically(path_ / kRules, rules.toml);
    WriteFileAtomically(path_ / kMarker, fmt::format("format_version = {}\n", kRunFormatVersion));
  }
  // What a killed learner was writing.
  for (const fs::path& folder : {path_, path_ / "models"}) {
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".tmp" && file.stem().stem().extension() == ".safetensors") {
        fs::remove(file, error);
      }
    }
  }
  CreateFolder(records());
  for (const fs::path& file : RecordFilesUnder(records())) {
    const std::string stem = file.stem().string();
    session_ = std::max(session_, ParseNumber<uint16_t>(Split(stem, '_')[0]).value_or(0) + 1);
  }
}

std::optional<fs::path> RunFolder::RulesFileOf(const fs::path& path) {
  return Exists(path / kMarker) ? std::optional(path / kRules) : std::nullopt;
}

bool RunFolder::HasCheckpoint(const fs::path& path) { return Exists(path / kCheckpoint); }

Settings RunFolder::StoredRecipeOf(const fs::path& path) {
  return Exists(path / kMarker) && Exists(path / kRecipe) ? ReadTomlFile(path / kRecipe)
                                                          : Settings();
}

fs::path RunFolder::SessionRecordFile(int part) const {
  const std::string suffix = part > 0 ? fmt::format("_{:06}", part) : "";
  return records() / fmt::format("{:05}{}{}", session_, suffix, kRecordExtension);
}

void RunFolder::SaveRecipe(const std::string& toml) const {
  WriteFileAtomically(path_ / kRecipe, std::string(Trim(toml)) + '\n');
}

std::optional<Checkpoint> RunFolder::LoadCheckpoint() const {
  const fs::path path = path_ / kCheckpoint;
  if (!Exists(path) && ModelsIn(path_).empty()) return std::nullopt;
  if (!Exists(path)) {
    throw InputError(
        "{} is missing, so the run cannot go on; its models and records can still be used",
        Quoted(path.string()));
  }
  TensorFile file = ParseTensors(ReadTensorBytes(path), Quoted(path.string()));
  const std::optional<int64_t> steps = ParseNumber<int64_t>(file.metadata["steps"]);
  if (!steps) throw InputError("{} is not a checkpoint", Quoted(path.string()));
  Checkpoint checkpoint{.steps = *steps, .trainer = std::move(file.tensors)};
  ForEachCounter(checkpoint, [&]<typename T>(const char* name, T& value) {
    value = ParseNumber<T>(file.metadata[name]).value_or(value);
  });
  return checkpoint;
}

void RunFolder::SaveCheckpoint(Checkpoint checkpoint) const {
  TensorFile file{{{"format", "alea-checkpoint"}}, std::move(checkpoint.trainer)};
  ForEachCounter(checkpoint, [&](const char* name, auto value) {
    file.metadata[name] = fmt::format("{}", value);
  });
  WriteFileAtomically(path_ / kCheckpoint, SerializeTensors(file));
}

fs::path RunFolder::SaveModel(const Model& model, int64_t keep) const {
  const fs::path path = ModelPathIn(path_, model.info.id);
  CreateFolder(path.parent_path());
  WriteFileAtomically(path, model.Serialize());
  std::vector<fs::path> others = ModelsIn(path_);
  std::erase(others, path);
  for (int64_t i = 0; keep > 0 && i + keep <= std::ssize(others); ++i) fs::remove(others[i]);
  return path;
}

}  // namespace alea
