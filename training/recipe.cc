#include "alea/training/recipe.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "alea/core/eval/sparse_net.h"

namespace alea {

Recipe Recipe::Read(Settings& settings) {
  Recipe recipe;
  const auto whole = [&]<typename T>(const char* key, T& value, int64_t min, int64_t max) {
    value = static_cast<T>(settings.Int(key, static_cast<int64_t>(value), min, max));
  };
  const auto real = [&](const char* key, double& value, double min, double max) {
    value = settings.Real(key, value, min, max);
  };
  whole("net.width", recipe.width, TrainerOptions::kWidthStep, sparse::kMaxWidth);
  if (recipe.width % TrainerOptions::kWidthStep != 0) {
    settings.Fail("net.width", fmt::format("must be a multiple of {}", TrainerOptions::kWidthStep));
  }
  whole("search.sims", recipe.sims, 2, 100'000);
  whole("search.considered", recipe.considered, 2, 10'000);
  real("search.scale", recipe.scale, 0, 1000);
  real("search.exploration", recipe.exploration, 0, 1000);
  real("train.lambda", recipe.lambda, 0, 1);
  real("train.value_weight", recipe.value_weight, 0, 1000);
  real("train.learning_rate", recipe.learning_rate, 1e-8, 1);
  real("train.reuse", recipe.reuse, 0.01, 1000);
  whole("train.max_batch", recipe.max_batch, 16, 65'536);
  real("window.share", recipe.window_share, 0, 1);
  whole("window.min_positions", recipe.window_min, 1, 1'000'000'000);
  size_t megabytes = recipe.window_bytes >> 20;
  whole("window.memory_mb", megabytes, 1, 1'000'000);
  recipe.window_bytes = megabytes << 20;
  settings.RejectUnread("the recipe");
  return recipe;
}

size_t Recipe::WindowPositions(int64_t positions_so_far) const {
  return std::max(window_min,
                  static_cast<int64_t>(window_share * static_cast<double>(positions_so_far)));
}

size_t Recipe::BatchSize(int64_t steps) const {
  return std::min<int64_t>(512 + steps / 4, max_batch);
}

float Recipe::LearningRate(int64_t steps, double progress) const {
  const double settling = std::clamp(2 * (1 - progress), 0.03, 1.0);
  return static_cast<float>(learning_rate * settling /
                            std::sqrt(1 + static_cast<double>(steps) / 2000));
}

int64_t Recipe::GamesBetweenModels(int64_t games_so_far) {
  return std::clamp<int64_t>(games_so_far / 200, 4, 256);
}

}  // namespace alea
