#pragma once

// What a run's earlier sessions left in its records. Nothing here writes.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/training/run/checkpoint.h"
#include "alea/training/run/recipe.h"

namespace alea {

// A number that no session has had, even one whose records are gone.
int NextSession(const std::filesystem::path& run, const Checkpoint& saved);

// The run's record files that are gone, but for those that its recipe deletes.
std::vector<std::filesystem::path> MissingRecords(const std::filesystem::path& run,
                                                  const Recipe& recipe, const Checkpoint& saved);

struct RecordSurvey {
  // Those that a restart reads, and what they hold.
  std::vector<std::filesystem::path> files;
  int64_t games_in_files = 0;
  int64_t positions_in_files = 0;
  // Over the whole run, with the games that are gone.
  int64_t games = 0;
  int64_t positions = 0;
  // The file that those counts go up to, which may be gone. Empty in a new run.
  std::filesystem::path last_file;
  // What is missing, damaged or not the run's.
  std::vector<std::string> warnings;
};

// Tells `see` the index of each game in the files. Throws `InputError` for games of other rules.
RecordSurvey SurveyRunRecords(const std::filesystem::path& run, const Variant& variant,
                              const Recipe& recipe, const Checkpoint& saved,
                              const std::function<void(uint64_t)>& see);

}  // namespace alea
