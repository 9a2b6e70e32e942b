#include "alea/training/run/run_folder.h"

#include <algorithm>
#include <random>
#include <system_error>
#include <utility>

#include "alea/core/eval/model_list.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"
#include "alea/training/run/record_ledger.h"
#include "alea/training/run/record_survey.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

// It is written last, so its presence marks a whole run.
constexpr const char* kMarker = "run.toml";
constexpr const char* kRules = "rules.toml";
constexpr const char* kLock = "learner.lock";
constexpr const char* kId = "id";

bool Exists(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

// The file that `WriteFileAtomically` was writing under this name. Empty for any other name.
fs::path TargetOfTemporary(const fs::path& file) {
  const std::string number = file.stem().extension().string();
  const bool is_temporary = file.extension() == ".tmp" && number.size() > 1 &&
                            ParseNumber<uint64_t>(number.substr(1)).has_value();
  return is_temporary ? file.stem().stem() : fs::path();
}

void RefuseOtherFiles(const fs::path& path) {
  if (!Exists(path)) return;
  std::error_code error;
  if (!fs::is_directory(path, error)) throw InputError("{} is not a folder", Quoted(path.string()));
  for (const auto& entry : fs::directory_iterator(path, error)) {
    // What a first learner leaves if it dies before it has written the marker.
    const fs::path name = entry.path().filename();
    const bool is_left_over = name == kLock || name == kRules || !TargetOfTemporary(name).empty();
    if (is_left_over && Exists(path / kLock)) continue;
    // As on a new volume, or from a file manager or git.
    if (name == "lost+found" || name == ".DS_Store" || name == ".gitkeep") continue;
    if (Exists(CheckpointIn(path))) {
      throw InputError("{} is missing; put it back. It has one line: format_version = {}",
                       Quoted((path / kMarker).string()), kRunFormatVersion);
    }
    throw InputError("{} already holds files that are not a run; choose a new or empty folder",
                     Quoted(path.string()));
  }
}

File Claim(const fs::path& path) {
  if (!Exists(path / kMarker)) RefuseOtherFiles(path);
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

std::string ReadId(const fs::path& run) { return AsUtf8(Trim(ReadTextFile(run / kId, 256))); }

// What a killed learner was writing.
void RemoveTemporaryFiles(const fs::path& run) {
  std::error_code error;
  for (const fs::path& folder : {run, run / "models"}) {
    for (const auto& entry : fs::directory_iterator(folder, error)) {
      const fs::path target = TargetOfTemporary(entry.path());
      if (folder / target == CheckpointIn(run) || StepOfModelFile(target)) {
        fs::remove(entry.path(), error);
      }
    }
  }
}

}  // namespace

RunFolder::RunFolder(const fs::path& path, const RuleSet& rules)
    : path_(path), lock_(Claim(path)), saved_(Check(path, rules).value_or(Checkpoint())) {
  saved_.trainer.clear();
  saved_.kept = {};
  session_ = NextSession(path_, saved_);
  if (!Exists(path_ / kMarker)) {
    WriteFileAtomically(path_ / kRules, rules.toml);
    WriteFileAtomically(path_ / kMarker, fmt::format("format_version = {}\n", kRunFormatVersion));
  }
  RemoveTemporaryFiles(path_);
  CreateFolder(records());
  // Not derived from the seed, which two runs may share.
  if (!Exists(path_ / kId)) {
    std::random_device random;
    WriteFileAtomically(path_ / kId, fmt::format("{:08x}{:08x}\n", random(), random()));
  }
  id_ = ReadId(path_);
}

std::optional<Checkpoint> RunFolder::Check(const fs::path& path, const RuleSet& rules) {
  Exists(path / kMarker) ? CheckSameRun(path, rules) : RefuseOtherFiles(path);
  CheckWritableFolder(path);
  if (Exists(path / kId)) ReadId(path);
  return ReadCheckpoint(path);
}

std::optional<fs::path> RunFolder::RulesFileOf(const fs::path& path) {
  return Exists(path / kMarker) ? std::optional(path / kRules) : std::nullopt;
}

bool RunFolder::HasCheckpoint(const fs::path& path) { return Exists(CheckpointIn(path)); }

fs::path RunFolder::SessionRecordFile(int part) const {
  return records() / SessionFileName(session_, part);
}

std::optional<Checkpoint> RunFolder::LoadCheckpoint() const { return ReadCheckpoint(path_); }

void RunFolder::SaveCheckpoint(Checkpoint checkpoint) const {
  checkpoint.sessions = session_ + 1;
  WriteCheckpoint(path_, std::move(checkpoint));
}

fs::path RunFolder::SaveModel(const Model& model, int64_t keep) const {
  const fs::path path = ModelPathIn(path_, model.info.id);
  std::vector<fs::path> models = ModelsIn(path_);
  // One of a later step is not this run's, or not of this checkpoint.
  std::erase_if(models, [&](const fs::path& other) {
    return other == path || StepOfModelFile(other) > StepOfModelFile(path);
  });
  models.push_back(path);
  const auto kept = keep > 0 && keep < std::ssize(models) ? models.end() - keep : models.begin();
  CreateFolder(path.parent_path());
  WriteFileAtomically(path, model.Serialize());
  // In this order the list never names a file that a crash has left out.
  WriteModelList(path_, {kept, models.end()});
  std::for_each(models.begin(), kept, [](const fs::path& old) { fs::remove(old); });
  return path;
}

}  // namespace alea
