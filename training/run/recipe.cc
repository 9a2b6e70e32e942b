#include "alea/training/run/recipe.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "alea/core/search/constants.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/best_search.h"
#include "alea/training/nets/net_kinds.h"

namespace alea {
namespace {

constexpr int64_t kMany = 1'000'000'000;
constexpr std::array<std::string_view, 2> kSearchKinds = {kMcts, kMinimax};
// A game of this much search takes a minute or two, and its tree fits in an agent's memory.
constexpr int kMostSims = 100'000;
constexpr int kMostNodes = 2'000'000;

// Of the Gumbel root that teaches. A short search's values deserve less trust than usual.
constexpr float kTeacherScale = 2;

// How far the recipe leans on a boosted search.
double DepthOf(double boost) { return std::min(boost, 4.0); }

// A net that plays many games at once also takes longer to publish.
Recipe DefaultsFor(const NetKind& kind) {
  Recipe recipe{.architecture = std::string(kind.name),
                .width = kind.usual.width,
                .blocks = kind.usual.blocks};
  if (!kind.is_batched) return recipe;
  recipe.window_share = 0.15;
  recipe.first_batch = 256;
  recipe.window_min = 20'000;
  recipe.rehearsal_readers = 0;
  recipe.publish_min = 64;
  recipe.publish_max = 1024;
  recipe.average_keep = 0.5;
  return recipe;
}

void ReadSparseNet(Settings& settings, SparseOptions& net) {
  net.lean = settings.Choice("net.inputs", net.lean ? 1 : 0, kInputNames) == 1;
  net.squared = settings.Choice("net.activation", net.squared ? 1 : 0, kActivationNames) == 1;
  net.buckets = settings.Bool("net.buckets", net.buckets);
  net.policy_width = settings.Int("net.policy_width", net.policy_width, 0, sparse::kMaxWidth);
  if (net.policy_width % TrainerOptions::kWidthStep != 0) {
    settings.Fail("net.policy_width",
                  fmt::format("must be a multiple of {}", TrainerOptions::kWidthStep));
  }
}

Recipe ReadNet(Settings& settings) {
  std::vector<std::string_view> names;
  for (const NetKind& kind : NetKinds()) names.push_back(kind.name);
  const NetKind& kind = NetKinds()[settings.Choice("net.kind", 0, names)];
  Recipe recipe = DefaultsFor(kind);
  recipe.width = settings.Int("net.width", recipe.width, kind.least.width, kind.most.width);
  if (recipe.width % kind.least.width != 0) {
    settings.Fail("net.width", fmt::format("must be a multiple of {}", kind.least.width));
  }
  if (kind.most.blocks > 0) {
    recipe.blocks = settings.Int("net.blocks", recipe.blocks, kind.least.blocks, kind.most.blocks);
  } else if (settings.Has("net.blocks")) {
    settings.Fail("net.blocks", "needs --net resnet");
  }
  if (kind.name == sparse::kArchitecture) ReadSparseNet(settings, recipe.sparse);
  return recipe;
}

void ReadPlayers(Settings& settings, Recipe& recipe) {
  recipe.minimax = settings.Choice("search.kind", 0, kSearchKinds) == 1;
  if (recipe.minimax && recipe.IsBatched()) {
    settings.Fail("search.kind", fmt::format("must be mcts for a {}", recipe.architecture));
  }
  recipe.sims = settings.Int("search.sims", recipe.sims, 2, kMostSims);
  recipe.considered = settings.Int("search.considered", recipe.considered, 2, 10'000);
  recipe.max_sims = settings.Int("search.max_sims", recipe.max_sims, 2, kMostSims);
  recipe.nodes = settings.Int("search.nodes", recipe.nodes, 2, kMostNodes);
  recipe.max_nodes = settings.Int("search.max_nodes", recipe.max_nodes, 2, kMostNodes);
  const auto read_constants = [&](const auto& usual) {
    for (const auto& constant : ConstantsOf(usual)) {
      const std::string key = fmt::format("search.{}", constant.key);
      if (!settings.Has(key)) continue;
      recipe.constants[std::string(constant.key)] =
          static_cast<float>(settings.Real(key, 0, constant.least, kMostConstant));
    }
  };
  read_constants(MinimaxOptions());
  read_constants(MctsOptions());
  recipe.growth_games = settings.Int("search.growth_games", recipe.growth_games, 1, kMany);
  // Minimax has no noise of its own, and would play few different games.
  recipe.random_plies = settings.Int("search.random_plies", recipe.minimax ? 8 : 0, 0, 100);
  for (const Setting& agent : settings.List("opponents.agents")) {
    recipe.sparring_partners.push_back(agent.text);
  }
  if (recipe.sparring_partners.size() > 16) settings.Fail("opponents.agents", "may list up to 16");
  recipe.sparring_share = settings.Real("opponents.share", recipe.sparring_share, 0, 1);
}

}  // namespace

void SetPlayer(std::string_view agent, Settings& recipe) {
  const AgentConfig config = AgentConfig::Parse(agent);
  if (config.Search() == nullptr) {
    throw InputError("--agent must be best, mcts or minimax, not {}", Quoted(agent));
  }
  if (config.Search()->picks_search)
    return ReadKeys(agent).RejectUnread("best, as the agent of a run");
  const bool is_mcts = config.Search()->mcts() != nullptr;
  recipe.Set("search.kind", {.text = KindOf(agent), .origin = "--agent"});
  Settings keys = ReadKeys(agent);
  if (keys.Has("eval")) keys.Fail("eval", "is the run's own net; --init starts that from a model");
  for (const char* key : {"depth", "ms"}) {
    if (keys.Has(key)) keys.Fail(key, "cannot grow with the run or repeat; give nodes or sims");
  }
  std::vector<std::string> names = {"nodes", "sims", "considered"};
  names.insert(names.end(), config.Search()->given.begin(), config.Search()->given.end());
  for (const std::string& key : names) {
    if (!keys.Has(key)) continue;
    recipe.Set(fmt::format("search.{}", is_mcts && key == "nodes" ? "sims" : key),
               {.text = keys.Text(key, ""), .origin = "--agent"});
  }
  keys.RejectUnread("the agent of a run");
}

Recipe Recipe::Read(Settings& settings) {
  Recipe recipe = ReadNet(settings);
  ReadPlayers(settings, recipe);
  const auto whole = [&]<typename T>(const char* key, T& value, int64_t min, int64_t max) {
    value = static_cast<T>(settings.Int(key, static_cast<int64_t>(value), min, max));
  };
  const auto real = [&](const char* key, double& value, double min, double max) {
    value = settings.Real(key, value, min, max);
  };
  const auto megabytes = [&](const char* key, auto& bytes, int64_t min) {
    bytes = settings.Int(key, static_cast<int64_t>(bytes >> 20), min, kMany) << 20;
  };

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

  whole("rehearsal.readers", recipe.rehearsal_readers, 0, 30);
  whole("rehearsal.min_games", recipe.rehearsal_games, 1, kMany);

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
                                  const Model* start, const Encoding* encoding) const {
  if (start != nullptr) start->info.CheckFits(variant, /*transfer=*/true);
  // Only the sparse net can take on more inputs.
  if (start != nullptr && IsBatched()) {
    encoding = variant.encoding().OfVersion(start->info.encoding_version);
  }
  return {.encoding = encoding != nullptr ? *encoding : variant.encoding(),
          .architecture = architecture,
          .width = width,
          .blocks = blocks,
          .sparse = sparse,
          .start = start != nullptr ? &start->weights : nullptr,
          .seed = seed,
          .value_weight = static_cast<float>(value_weight),
          .adam = adam,
          .device = device};
}

bool Recipe::IsBatched() const { return FindNetKind(architecture).is_batched; }

SearchAgentConfig Recipe::Player(int64_t games_so_far, double boost) const {
  const auto grown = [&](double first, double last, double most) {
    const double age = static_cast<double>(games_so_far) / static_cast<double>(growth_games);
    const double scheduled = std::max(first, std::min(first * std::sqrt(age), last));
    return static_cast<uint64_t>(std::min(scheduled * boost, most));
  };
  SearchAgentConfig player =
      minimax ? SearchAgentConfig(MinimaxOptions{.luck = true},
                                  {.nodes = grown(nodes, max_nodes, kMostNodes)})
              : SearchAgentConfig(MctsOptions(), {.nodes = grown(sims, max_sims, kMostSims)});
  if (!minimax) player.SetConstant("scale", kTeacherScale);
  for (const auto& [key, value] : constants) player.SetConstant(key, value);
  if (minimax) return player;
  // With the usual constants, most of the added simulations would only confirm the first guess.
  const double wider = std::sqrt(DepthOf(boost));
  auto& options = std::get<MctsOptions>(player.search.algorithm);
  options.considered = std::min(static_cast<int>(considered * wider), 10'000);
  options.exploration = std::min(options.exploration * static_cast<float>(wider), kMostConstant);
  return player;
}

double Recipe::CoresFed(int64_t games_so_far) const {
  // What checking and storing a position costs, and training on it once, in simulations.
  constexpr double kIntakeCost = 3;
  constexpr double kSampleCost = 1;
  const auto search = static_cast<double>(Player(games_so_far).search.budget.nodes);
  return (minimax ? search / 2 : search) / (kIntakeCost + kSampleCost * reuse);
}

float Recipe::Lambda(double boost) const {
  return static_cast<float>(boost > 1 ? std::pow(lambda, DepthOf(boost)) : lambda);
}

double Recipe::AverageKeep(double boost) const {
  return boost > 1 ? std::pow(average_keep, DepthOf(boost)) : average_keep;
}

size_t Recipe::WindowPositions(int64_t positions_so_far, double boost) const {
  const double share = window_share / std::sqrt(DepthOf(boost));
  return std::max(window_min, static_cast<int64_t>(share * static_cast<double>(positions_so_far)));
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
  if (IsBatched()) growth -= std::fmod(growth, first_batch);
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
