#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "alea/core/util/files.h"
#include "alea/selfplay/tune/spsa.h"
#include "alea/selfplay/tune/tuning.h"

namespace alea {

// Keeps the state of a tuning's search in `tuning.json`, and locks its folder. Without a folder it
// keeps nothing.
class TuningFolder {
 public:
  // Throws `InputError`, with nothing changed, if the folder holds anything but this tuning.
  explicit TuningFolder(const Tuning& tuning);

  // Nothing before the first `Save`.
  std::optional<Spsa::State> Load(size_t coordinates) const;
  void Save(const Spsa::State& state) const;

 private:
  std::filesystem::path file_;
  // All that decides the games, as JSON.
  std::string plan_;
  std::optional<File> lock_;
};

}  // namespace alea
