#include "alea/training/run/run_folder.h"

#include <algorithm>
#include <random>
#include <utility>

#include "alea/core/rules/load_variant.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/training/run/record_ledger.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

// It is written last, so its presence marks a whole run.
constexpr const char* kMarker = "run.toml";
constexpr const char* kRules = "rules.toml";
constexpr const char* kRecipe = "recipe.toml";
constexpr const char* kCheckpoint = "checkpoint.safetensors";
constexpr const char* kLock = "learner.lock";
constexpr const char* kId = "id";
constexpr const char* kCheckpointFormat = "alea-checkpoint";
// Far beyond any run, and sums of such counters cannot overflow.
constexpr double kMostCounted = 1e18;

bool Exists(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

// The lock file also marks a folder whose first learner died before it wrote the marker.
void RefuseOtherFiles(const fs::path& path) {
  std::error_code error;
  if (!Exists(path) || Exists(path / kMarker) || Exists(path / kLock)) return;
  if (!fs::is_directory(path, error)) throw InputError("{} is not a folder", Quoted(path.string()));
  if (!fs::is_empty(path, error) && !error) {
    throw InputError("{} already holds files that are not a run; choose a new or empty folder",
                     Quoted(path.string()));
  }
}

File Claim(const fs::path& path) {
  RefuseOtherFiles(path);
  CreateFolder(path);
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

// Not derived from the seed, which two runs may share.
std::string IdIn(const fs::path& file) {
  if (!Exists(file)) {
    std::random_device random;
    WriteFileAtomically(file, fmt::format("{:08x}{:08x}\n", random(), random()));
  }
  return AsUtf8(Trim(ReadTextFile(file, 256)));
}

// The ledger counts too, since its files may have been deleted to make room.
int NextSession(const fs::path& records) {
  std::vector<fs::path> files = RecordFilesUnder(records);
  if (const std::string last = RecordLedger(records).last().file; !last.empty()) {
    files.emplace_back(last);
  }
  int session = 0;
  for (const fs::path& file : files) {
    session = std::max(session, SessionOfFile(file).value_or(-1) + 1);
  }
  return session;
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
  id_ = IdIn(path_ / kId);
  session_ = NextSession(records());
}

void RunFolder::Check(const fs::path& path, const RuleSet& rules) {
  RefuseOtherFiles(path);
  if (Exists(path / kMarker)) CheckSameRun(path, rules);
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
  return records() / SessionFileName(session_, part);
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
  if (file.metadata["format"] != kCheckpointFormat) {
    throw InputError("{} is not a checkpoint", Quoted(path.string()));
  }
  Checkpoint checkpoint{.encoding = file.metadata["encoding"], .trainer = std::move(file.tensors)};
  ForEachCounter(checkpoint, [&]<typename T>(const char* name, T& value) {
    const std::optional<T> number = ParseNumber<T>(file.metadata[name]);
    const double size = number ? static_cast<double>(*number) : -1;
    const bool is_sound = size >= 0 && size <= kMostCounted;
    if (!is_sound) {
      throw InputError("{} is damaged: its {} is {}", Quoted(path.string()), name,
                       Quoted(file.metadata[name]));
    }
    value = *number;
  });
  return checkpoint;
}

void RunFolder::SaveCheckpoint(Checkpoint checkpoint) const {
  TensorFile file{{{"format", kCheckpointFormat}, {"encoding", checkpoint.encoding}},
                  std::move(checkpoint.trainer)};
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
