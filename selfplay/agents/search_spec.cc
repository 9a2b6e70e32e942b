#include "alea/selfplay/agents/search_spec.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <numbers>
#include <utility>

#include "alea/core/games/shipped_nets.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr int64_t kMaxNodes = int64_t{1} << 40;
constexpr int kDefaultDepth = 3;
constexpr std::array<std::string_view, 3> kPolicyNames = {"gumbel", "puct", "uct"};

Budget ReadBudget(Settings& keys) {
  return {.nodes = static_cast<uint64_t>(keys.Int("nodes", 0, 1, kMaxNodes)),
          .seconds = keys.Real("ms", 0, 0.001, 1e9) / 1000};
}

size_t ReadMemory(Settings& keys, size_t default_bytes) {
  return keys.Int("memory_mb", static_cast<int64_t>(default_bytes >> 20), 1, 65'536) << 20;
}

std::shared_ptr<const SparseNet> LoadNet(Settings& keys, const std::string& eval,
                                         const Variant& variant) {
  if (std::error_code error; !std::filesystem::exists(eval, error)) {
    std::vector<std::string_view> names = variant.Heuristics();
    names.push_back(kBuiltinEvaluator);
    keys.Fail("eval", fmt::format("names no model file or run's folder, and is an {}",
                                  UnknownName("evaluator", eval, names)));
  }
  return std::make_shared<SparseNet>(Model::Load(eval));
}

std::shared_ptr<const SparseNet> BuiltinNet(Settings& keys, const Variant& variant) {
  const Model* model = ShippedModelFor(variant);
  if (model == nullptr) {
    keys.Fail("eval", fmt::format("is builtin, but no shipped net fits {}; `alea learn` makes one",
                                  Quoted(variant.rules().name)));
  }
  return std::make_shared<SparseNet>(*model);
}

std::string_view DefaultEvaluator(const SearchConfig& config, const Variant& variant) {
  const auto* mcts = std::get_if<MctsOptions>(&config.algorithm);
  if (mcts != nullptr && mcts->policy == MctsPolicy::kUct) return "rollout";
  // A net plays to win the battle at hand, and saves nothing for the rest of a run.
  const bool fits = !variant.HasEpisodes() && ShippedModelFor(variant) != nullptr;
  return fits ? kBuiltinEvaluator : variant.Heuristics().front();
}

// Reads the last keys, `eval` and `transfer`, and finds the evaluator.
AgentSpec WithEvaluator(SearchConfig config, std::string_view kind, Settings& keys,
                        const Variant& variant, const AgentContext& context) {
  const std::vector<std::string_view> heuristics = variant.Heuristics();
  // Finding the default parses the shipped nets.
  const std::string eval =
      keys.Text("eval", keys.Has("eval") ? "" : DefaultEvaluator(config, variant));
  const bool transfer = keys.Bool("transfer", false);
  keys.RejectUnread(kind);

  AgentSpec spec;
  if (context.default_net && !keys.Has("eval")) {
    config.net = context.default_net;
  } else if (std::ranges::count(heuristics, Lower(eval)) > 0) {
    config.heuristic = Lower(eval);
  } else if (Lower(eval) == kBuiltinEvaluator) {
    config.net = BuiltinNet(keys, variant);
  } else if (!eval.starts_with(kRemotePrefix)) {
    config.net = LoadNet(keys, eval, variant);
  } else {
    if (!context.connect) keys.Fail("eval", "cannot name a server here");
    const auto remote = context.connect(std::string_view(eval).substr(kRemotePrefix.size()));
    remote->info().CheckFits(variant, transfer);
    spec.model_id = remote->info().id;
    if (std::holds_alternative<MctsOptions>(config.algorithm)) {
      spec.batch_evaluator = remote;
    } else {
      config.net = remote->Download();
    }
  }
  if (config.net) {
    config.net->CheckFits(variant, transfer);
    spec.model_id = config.net->info().id;
  }
  spec.make = [config = std::move(config), &variant](LeafQueue* queue) {
    SearchConfig own = config;
    own.queue = queue;
    return variant.MakeAgent(own);
  };
  return spec;
}

}  // namespace

AgentSpec ReadMinimax(Settings& keys, const Variant& variant, const AgentContext& context) {
  const Budget budget = ReadBudget(keys);
  const bool has_budget = budget.nodes > 0 || budget.seconds > 0;
  MinimaxOptions options;
  options.depth =
      static_cast<int>(keys.Int("depth", has_budget ? kMaxDepth : kDefaultDepth, 1, kMaxDepth));
  options.plain = keys.Bool("plain", options.plain);
  options.prune = keys.Bool("prune", options.prune);
  options.threads = static_cast<int>(keys.Int("threads", options.threads, 1, 256));
  options.memory_bytes = ReadMemory(keys, options.memory_bytes);
  return WithEvaluator({.algorithm = options, .budget = budget}, "minimax", keys, variant, context);
}

AgentSpec ReadMcts(Settings& keys, const Variant& variant, const AgentContext& context) {
  Budget budget = ReadBudget(keys);
  if (budget.nodes > 0 && keys.Has("sims")) keys.Fail("sims", "is the same as nodes; give one");
  const bool has_budget = budget.nodes > 0 || budget.seconds > 0;
  budget.nodes = keys.Int(
      "sims", has_budget ? static_cast<int64_t>(budget.nodes) : kDefaultSimulations, 1, kMaxNodes);
  MctsOptions options;
  options.policy = keys.ChoiceOf("policy", options.policy, kPolicyNames);
  if (options.policy == MctsPolicy::kUct) options.exploration = std::numbers::sqrt2_v<float>;
  options.reuse = keys.Bool("reuse", options.reuse);
  options.batch = static_cast<int>(keys.Int("batch", options.batch, 1, 4096));
  options.considered = static_cast<int>(keys.Int("considered", options.considered, 1, 10'000));
  options.scale = static_cast<float>(keys.Real("scale", options.scale, 0, 1000));
  options.exploration = static_cast<float>(keys.Real("exploration", options.exploration, 0, 1000));
  options.noise = static_cast<float>(keys.Real("noise", options.noise, 0, 1000));
  options.memory_bytes = ReadMemory(keys, options.memory_bytes);
  return WithEvaluator({.algorithm = options, .budget = budget}, "mcts", keys, variant, context);
}

}  // namespace alea
