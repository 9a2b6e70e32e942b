#pragma once

// A run's recipes: `recipe.toml` is the one in force, and `recipes/STEP.toml` the one that it
// trained with from that step on.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "alea/core/rules/settings.h"

namespace alea {

// Empty if the run has not begun. Throws `InputError` if it has, and the file is gone.
Settings StoredRecipeOf(const std::filesystem::path& run);

// A sentence for each key in which `recipe`, which `Recipe::Read` has read, differs from what the
// run last trained with.
std::vector<std::string> RecipeChanges(const std::filesystem::path& run, const Settings& recipe,
                                       int64_t steps);

// By dotted key: the value or, if it changed, all of them, as "128; 256 from step 900".
std::map<std::string, std::string> RecipeHistoryOf(const std::filesystem::path& run);

// Puts `recipe` in force for the steps after `steps`.
void SaveRecipe(const std::filesystem::path& run, const Settings& recipe, int64_t steps);

}  // namespace alea
