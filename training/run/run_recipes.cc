#include "alea/training/run/run_recipes.h"

#include <utility>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/training/run/checkpoint.h"
#include "alea/training/run/recipe.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

fs::path RecipeInForce(const fs::path& run) { return run / "recipe.toml"; }

fs::path RecipeFrom(const fs::path& run, int64_t steps) {
  return run / "recipes" / fmt::format("{:08}.toml", steps);
}

// The last of `recipes/` that began by `steps`. Empty if there is none.
fs::path RecipeAt(const fs::path& run, int64_t steps) {
  int64_t last = -1;
  for (const fs::path& file : FilesUnder(run / "recipes", ".toml")) {
    const int64_t from = ParseNumber<int64_t>(file.stem().string()).value_or(-1);
    if (from > last && from <= steps && file == RecipeFrom(run, from)) last = from;
  }
  return last < 0 ? fs::path() : RecipeFrom(run, last);
}

// By dotted key. Resolved TOML has a line for each table and for each value.
std::map<std::string, std::string> ResolvedValues(const Settings& recipe) {
  std::map<std::string, std::string> values;
  const std::string toml = recipe.ResolvedToml();
  std::string_view table;
  for (const std::string_view line : Split(toml, '\n')) {
    if (line.starts_with('[')) {
      table = line.substr(1, line.size() - 2);
    } else if (const size_t equals = line.find(" = "); equals != line.npos) {
      values[fmt::format("{}.{}", table, line.substr(0, equals))] = line.substr(equals + 3);
    }
  }
  return values;
}

// Read again, so that a key which a later release adds has its default.
std::map<std::string, std::string> ResolvedValues(const fs::path& file) {
  Settings recipe = ReadTomlFile(file);
  Recipe::Read(recipe);
  return ResolvedValues(recipe);
}

}  // namespace

Settings StoredRecipeOf(const fs::path& run) {
  std::error_code error;
  if (fs::exists(RecipeInForce(run), error)) return ReadTomlFile(RecipeInForce(run));
  if (!fs::exists(CheckpointIn(run), error)) return {};
  const fs::path copy = RecipeAt(run, INT64_MAX);
  throw InputError("{} is missing, so the run's settings are unknown; {}",
                   Quoted(RecipeInForce(run).string()),
                   copy.empty() ? "put it back, or write there the keys that are not the defaults"
                                : fmt::format("copy {} there", Quoted(copy.string())));
}

std::vector<std::string> RecipeChanges(const fs::path& run, const Settings& recipe, int64_t steps) {
  const fs::path kept = RecipeAt(run, steps);
  const fs::path file = kept.empty() ? RecipeInForce(run) : kept;
  if (!fs::exists(file)) return {};
  std::map<std::string, std::string> was = ResolvedValues(file);
  std::vector<std::string> changes;
  for (const auto& [key, value] : ResolvedValues(recipe)) {
    if (!was.contains(key) || was[key] == value) continue;
    changes.push_back(
        fmt::format("From step {} on, {} is {}; it was {}", steps, key, value, was[key]));
  }
  return changes;
}

std::map<std::string, std::string> RecipeHistoryOf(const fs::path& run) {
  const fs::path first = RecipeAt(run, 0);
  std::map<std::string, std::string> was =
      ResolvedValues(first.empty() ? RecipeInForce(run) : first);
  std::map<std::string, std::string> history = was;
  for (const fs::path& file : FilesUnder(run / "recipes", ".toml")) {
    const int64_t from = ParseNumber<int64_t>(file.stem().string()).value_or(0);
    if (from <= 0 || file != RecipeFrom(run, from)) continue;
    for (const auto& [key, value] : ResolvedValues(file)) {
      if (std::exchange(was[key], value) == value) continue;
      history[key] += fmt::format("; {} from step {}", value, from);
    }
  }
  return history;
}

void SaveRecipe(const fs::path& run, const Settings& recipe, int64_t steps) {
  const std::string toml = std::string(Trim(recipe.ResolvedToml())) + '\n';
  CreateFolder(run / "recipes");
  if (RecipeAt(run, steps).empty()) {
    // A run from before this folder knows only the recipe that it last used.
    const bool has_trained = steps > 0 && fs::exists(RecipeInForce(run));
    WriteFileAtomically(RecipeFrom(run, 0),
                        has_trained ? ReadFile(RecipeInForce(run), kMaxTomlBytes) : toml);
  }
  if (!RecipeChanges(run, recipe, steps).empty()) WriteFileAtomically(RecipeFrom(run, steps), toml);
  WriteFileAtomically(RecipeInForce(run), toml);
}

}  // namespace alea
