#include "alea/training/recipe.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/rules/toml_reader.h"

namespace alea {
namespace {

constexpr const char* kDefaultLists =
    R"(metrics.opponents = ["random", "minimax:depth=2,plain=true,eval=material"])";
constexpr int64_t kMany = 1'000'000'000;

}  // namespace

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
  whole("search.max_sims", recipe.max_sims, 2, 100'000);
  whole("search.growth_games", recipe.growth_games, 1, kMany);

  real("train.lambda", recipe.lambda, 0, 1);
  real("train.value_weight", recipe.value_weight, 0, 1000);
  real("train.learning_rate", recipe.learning_rate, 1e-8, 1);
  whole("train.decay_steps", recipe.decay_steps, 1, kMany);
  real("train.settle_share", recipe.settle_share, 0, 1);
  real("train.settled_rate", recipe.settled_rate, 0, 1);
  real("train.weight_decay", recipe.adam.weight_decay, 0, 1000);
  real("train.beta1", recipe.adam.beta1, 0, 0.99999);
  real("train.beta2", recipe.adam.beta2, 0, 0.99999);
  real("train.reuse", recipe.reuse, 0.01, 1000);
  whole("train.first_batch", recipe.first_batch, 16, 65'536);
  real("train.batch_growth", recipe.batch_growth, 0, 1000);
  whole("train.max_batch", recipe.max_batch, 16, 65'536);

  real("window.share", recipe.window_share, 0, 1);
  whole("window.min_positions", recipe.window_min, 1, kMany);
  size_t megabytes = recipe.window_bytes >> 20;
  whole("window.memory_mb", megabytes, 1, 1'000'000);
  recipe.window_bytes = megabytes << 20;

  real("publish.share", recipe.publish_share, 0, 1);
  whole("publish.min_games", recipe.publish_min, 2, kMany);
  whole("publish.max_games", recipe.publish_max, 2, kMany);
  real("publish.average_keep", recipe.average_keep, 0, 0.9999);

  real("metrics.seconds", recipe.metrics_seconds, 0.01, 1e6);
  real("metrics.strength_share", recipe.strength_share, 0, 0.5);
  whole("metrics.strength_games", recipe.strength_games, 2, 1'000'000);
  recipe.strength_agent = settings.Text("metrics.agent", recipe.strength_agent);
  settings.MergeBeneath(ParseToml(kDefaultLists, "the default recipe"));
  for (const Setting& opponent : settings.List("metrics.opponents")) {
    recipe.opponents.push_back(opponent.text);
  }

  real("save.seconds", recipe.save_seconds, 0.01, 1e6);
  settings.RejectUnread("the recipe");
  return recipe;
}

int Recipe::Sims(int64_t games_so_far) const {
  const double grown =
      sims * std::sqrt(static_cast<double>(games_so_far) / static_cast<double>(growth_games));
  return std::max(sims, static_cast<int>(std::min<double>(grown, max_sims)));
}

size_t Recipe::WindowPositions(int64_t positions_so_far) const {
  return std::max(window_min,
                  static_cast<int64_t>(window_share * static_cast<double>(positions_so_far)));
}

size_t Recipe::BatchSize(int64_t steps) const {
  return static_cast<size_t>(
      std::min<double>(first_batch + batch_growth * static_cast<double>(steps), max_batch));
}

float Recipe::LearningRate(int64_t steps, double progress) const {
  const double settling =
      settle_share > 0 ? std::clamp((1 - progress) / settle_share, settled_rate, 1.0) : 1;
  const double decay = std::sqrt(1 + static_cast<double>(steps) / static_cast<double>(decay_steps));
  return static_cast<float>(learning_rate * settling / decay);
}

int64_t Recipe::GamesBetweenModels(int64_t games_so_far) const {
  const auto grown = static_cast<int64_t>(publish_share * static_cast<double>(games_so_far));
  return std::max(publish_min, std::min(grown, publish_max));
}

}  // namespace alea
