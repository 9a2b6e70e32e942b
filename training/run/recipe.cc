#include "alea/training/run/recipe.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "alea/core/eval/sparse_net.h"
#include "alea/training/nets/resnet.h"

namespace alea {
namespace {

constexpr int64_t kMany = 1'000'000'000;
constexpr std::array<std::string_view, 2> kKinds = {sparse::kArchitecture, resnet::kArchitecture};

// A resnet plays many games at once, and takes longer to publish.
Recipe DefaultsFor(NetKind kind) {
  Recipe recipe;
  if (kind == NetKind::kSparse) return recipe;
  recipe.kind = kind;
  recipe.width = 64;
  recipe.window_share = 0.15;
  recipe.first_batch = 256;
  recipe.window_min = 20'000;
  recipe.publish_min = 64;
  recipe.publish_max = 1024;
  recipe.average_keep = 0.5;
  return recipe;
}

void TakeNetOf(const Model& model, Settings& settings) {
  const auto take = [&](const char* key, const std::string& value) {
    if (!settings.Add(key, {.text = value, .origin = "model " + model.info.id}) &&
        settings.Text(key, "") != value) {
      settings.Fail(key, fmt::format("must be {}, as in the model to start from", value));
    }
  };
  if (model.info.architecture == resnet::kArchitecture) {
    const resnet::Shape shape = resnet::Shape::Of(model);
    take("net.kind", resnet::kArchitecture);
    take("net.width", std::to_string(shape.width));
    take("net.blocks", std::to_string(shape.blocks));
  } else {
    const SparseNet checked(model);
    take("net.kind", sparse::kArchitecture);
    take("net.width", std::to_string(model.weights.at(sparse::kInputBias).values.size()));
  }
}

}  // namespace

Recipe Recipe::Read(Settings& settings, const Model* start) {
  if (start != nullptr) TakeNetOf(*start, settings);
  Recipe recipe = DefaultsFor(settings.ChoiceOf("net.kind", NetKind::kSparse, kKinds));
  const auto whole = [&]<typename T>(const char* key, T& value, int64_t min, int64_t max) {
    value = static_cast<T>(settings.Int(key, static_cast<int64_t>(value), min, max));
  };
  const auto real = [&](const char* key, double& value, double min, double max) {
    value = settings.Real(key, value, min, max);
  };
  const auto megabytes = [&](const char* key, auto& bytes, int64_t min) {
    bytes = settings.Int(key, static_cast<int64_t>(bytes >> 20), min, kMany) << 20;
  };
  if (recipe.kind == NetKind::kResnet) {
    whole("net.width", recipe.width, 1, resnet::kMaxWidth);
    whole("net.blocks", recipe.blocks, 0, resnet::kMaxBlocks);
  } else {
    constexpr int kStep = TrainerOptions::kWidthStep;
    whole("net.width", recipe.width, kStep, sparse::kMaxWidth);
    if (recipe.width % kStep != 0) {
      settings.Fail("net.width", fmt::format("must be a multiple of {}", kStep));
    }
    if (settings.Has("net.blocks")) settings.Fail("net.blocks", "needs --net resnet");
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
  megabytes("window.memory_mb", recipe.window_bytes, 1);

  real("publish.share", recipe.publish_share, 0, 1);
  whole("publish.min_games", recipe.publish_min, 2, kMany);
  whole("publish.max_games", recipe.publish_max, 2, kMany);
  real("publish.average_keep", recipe.average_keep, 0, 0.9999);

  real("metrics.seconds", recipe.metrics_seconds, 0.01, 1e6);
  real("metrics.strength_share", recipe.strength_share, 0, 0.5);
  whole("metrics.strength_games", recipe.strength_games, 2, 1'000'000);
  recipe.strength_agent = settings.Text("metrics.agent", recipe.strength_agent);
  for (const Setting& opponent : settings.List("metrics.opponents")) {
    recipe.opponents.push_back(opponent.text);
  }

  real("save.seconds", recipe.save_seconds, 0.01, 1e6);
  whole("save.keep_models", recipe.keep_models, 0, kMany);
  megabytes("save.keep_records_mb", recipe.keep_record_bytes, 0);
  settings.RejectUnread("the recipe");
  return recipe;
}

TrainerOptions Recipe::TrainerFor(const Variant& variant, uint64_t seed, Device device,
                                  const Model* start) const {
  if (start != nullptr) start->info.CheckFits(variant, /*transfer=*/true);
  return {.encoding = variant.encoding(),
          .kind = kind,
          .width = width,
          .blocks = blocks,
          .start = start != nullptr ? &start->weights : nullptr,
          .seed = seed,
          .value_weight = static_cast<float>(value_weight),
          .adam = adam,
          .device = device};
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

int64_t Recipe::MostWindowPositions(int64_t positions_so_far) const {
  // No game's positions take less, on average.
  constexpr size_t kLeastBytes = 128;
  return static_cast<int64_t>(
      std::min(WindowPositions(positions_so_far), window_bytes / kLeastBytes));
}

size_t Recipe::BatchSize(int64_t steps) const {
  double growth = batch_growth * static_cast<double>(steps);
  // Each size of batch costs a resnet its own kernels and memory.
  if (kind == NetKind::kResnet) growth -= std::fmod(growth, first_batch);
  return static_cast<size_t>(
      std::min<double>(first_batch + growth, std::max(first_batch, max_batch)));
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
