#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "alea/core/eval/model.h"
#include "alea/core/game/variant.h"
#include "alea/core/util/files.h"
#include "alea/training/run/checkpoint.h"

namespace alea {

inline constexpr int kRunFormatVersion = 1;

// The folder of a learning run, which docs/formats.md lays out. One process holds it at a time.
class RunFolder {
 public:
  // Opens the run in `path`, or starts one if the folder is missing or empty. Throws `InputError`
  // if it holds something else, a run of other rules or a later format, or is in use.
  RunFolder(const std::filesystem::path& path, const RuleSet& rules);

  // Throws as the constructor would, but writes nothing and lets the run be in use. Returns the
  // run's checkpoint, if it has one.
  static std::optional<Checkpoint> Check(const std::filesystem::path& path, const RuleSet& rules);
  // The file of a run's rules, or nothing if `path` holds no run.
  static std::optional<std::filesystem::path> RulesFileOf(const std::filesystem::path& path);
  static bool HasCheckpoint(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path records() const { return path_ / "records"; }
  // A random name, the same for every session.
  const std::string& id() const { return id_; }
  // Each start of the learner is a session, numbered from 0, with record files of its own.
  int session() const { return session_; }
  std::filesystem::path SessionRecordFile(int part = 0) const;

  // The counters of the checkpoint that it was opened with.
  const Checkpoint& saved() const { return saved_; }

  std::optional<Checkpoint> LoadCheckpoint() const;
  void SaveCheckpoint(Checkpoint checkpoint) const;
  // Then deletes all but the newest `keep` of the run's own models, unless that is 0. Returns the
  // file's path.
  std::filesystem::path SaveModel(const Model& model, int64_t keep = 0) const;

 private:
  std::filesystem::path path_;
  File lock_;
  Checkpoint saved_;
  std::string id_;
  int session_ = 0;
};

}  // namespace alea
