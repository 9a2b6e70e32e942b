#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "alea/core/eval/model.h"
#include "alea/core/game/variant.h"
#include "alea/core/rules/settings.h"
#include "alea/core/util/files.h"

namespace alea {

inline constexpr int kRunFormatVersion = 1;

// A run's time. A stretch is what one `--minutes` asked for, over any number of sessions.
struct RunClock {
  double seconds = 0;
  double stretch_seconds = 0;
  double stretch_done = 0;
};

// All that a learner keeps besides its records.
struct Checkpoint {
  int64_t steps = 0;
  // The positions that the learner had taken in.
  int64_t positions = 0;
  // Samples that they had earned and no step had drawn.
  double credit = 0;
  RunClock clock;
  // How much of the metrics had been written.
  uint64_t metrics_bytes = 0;
  // The name and version of the inputs that the weights read: "board 1".
  std::string encoding;
  // From `Trainer::Save`.
  Tensors trainer;
};

// The folder of a learning run, which docs/formats.md lays out. One process holds it at a time.
class RunFolder {
 public:
  // Opens the run in `path`, or starts one if the folder is missing or empty. Throws `InputError`
  // if it holds something else, a run of other rules or a later format, or is in use.
  RunFolder(const std::filesystem::path& path, const RuleSet& rules);

  // Throws as the constructor would, but writes nothing and lets the run be in use.
  static void Check(const std::filesystem::path& path, const RuleSet& rules);
  // The file of a run's rules, or nothing if `path` holds no run.
  static std::optional<std::filesystem::path> RulesFileOf(const std::filesystem::path& path);
  static bool HasCheckpoint(const std::filesystem::path& path);
  // The recipe that a run last used; empty if `path` holds no run.
  static Settings StoredRecipeOf(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path records() const { return path_ / "records"; }
  // A random name, the same for every session.
  const std::string& id() const { return id_; }
  // Each start of the learner is a session, numbered from 0, with record files of its own.
  int session() const { return session_; }
  std::filesystem::path SessionRecordFile(int part = 0) const;

  void SaveRecipe(const std::string& toml) const;
  std::optional<Checkpoint> LoadCheckpoint() const;
  void SaveCheckpoint(Checkpoint checkpoint) const;
  // Then deletes all but the newest `keep` models, unless that is 0. Returns the file's path.
  std::filesystem::path SaveModel(const Model& model, int64_t keep = 0) const;

 private:
  std::filesystem::path path_;
  File lock_;
  std::string id_;
  int session_ = 0;
};

}  // namespace alea
