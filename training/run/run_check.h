#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/core/rules/settings.h"
#include "alea/training/nets/trainer.h"
#include "alea/training/run/recipe.h"

namespace alea {

// Throws the `InputError` that starting a learner in `run` would, before anything is written. It
// asks for no GPU, and lets the run be in use. `recipe` was read from `settings`.
//
// Returns what the user should hear: what is missing from the folder, and which settings change.
std::vector<std::string> CheckRun(const std::filesystem::path& run, const Variant& variant,
                                  const Settings& settings, const Recipe& recipe,
                                  TrainerOptions trainer);

}  // namespace alea
