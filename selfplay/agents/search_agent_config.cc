// The keys of `minimax`, `mcts` and `best` agents.

#include "alea/selfplay/agents/search_agent_config.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <type_traits>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/search/constants.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/best_search.h"

namespace alea {
namespace {

constexpr int64_t kMaxNodes = int64_t{1} << 40;
constexpr int kDefaultSimulations = 200;
constexpr int kDefaultBestNodes = 10'000;
constexpr std::array<std::string_view, 3> kPolicyNames = {"gumbel", "puct", "uct"};

int DefaultDepth(Budget budget) { return budget.nodes > 0 || budget.seconds > 0 ? kMaxDepth : 3; }

MctsOptions UsualOptions(MctsPolicy policy) {
  MctsOptions options;
  options.policy = policy;
  if (policy != MctsPolicy::kUct) return options;
  // The textbook takes plain means.
  options.exploration = std::numbers::sqrt2_v<float>;
  options.focus = 0;
  return options;
}

Budget ReadBudget(Settings& keys) {
  return {.nodes = static_cast<uint64_t>(keys.Int("nodes", 0, 1, kMaxNodes)),
          .seconds = keys.Real("ms", 0, 0.001, 1e9) / 1000};
}

size_t ReadMemory(Settings& keys, size_t default_bytes) {
  return keys.Int("memory_mb", static_cast<int64_t>(default_bytes >> 20), 1, 65'536) << 20;
}

void ReadConstants(Settings& keys, SearchAgentConfig& config) {
  const auto read = [&](const auto& options) {
    for (const auto& constant : ConstantsOf(options)) {
      if (!keys.Has(constant.key)) continue;
      const double value = keys.Real(constant.key, 0, constant.least, kMostConstant);
      config.SetConstant(constant.key, static_cast<float>(value));
    }
  };
  std::visit(read, config.search.algorithm);
}

std::shared_ptr<const AgentOptions> WithEvaluatorKeys(SearchAgentConfig config, Settings& keys) {
  if (!config.picks_search) ReadConstants(keys, config);
  config.eval = keys.Text("eval", "");
  if (keys.Has("eval") && config.eval.empty()) keys.Fail("eval", "is empty");
  config.strength = static_cast<int>(keys.Int("strength", kFullStrength, 0, kFullStrength));
  config.transfer = keys.Bool("transfer", false);
  if (config.mcts() != nullptr || config.picks_search) config.device = keys.Text("device", "");
  return std::make_shared<SearchAgentConfig>(std::move(config));
}

}  // namespace

std::shared_ptr<const AgentOptions> ReadMinimax(Settings& keys) {
  const Budget budget = ReadBudget(keys);
  MinimaxOptions options;
  options.depth = static_cast<int>(keys.Int("depth", DefaultDepth(budget), 1, kMaxDepth));
  options.rolls = static_cast<int>(keys.Int("rolls", options.rolls, 0, kMaxDepth));
  options.plain = keys.Bool("plain", options.plain);
  options.prune = keys.Bool("prune", options.prune);
  options.luck = keys.Bool("luck", options.luck);
  options.threads = static_cast<int>(keys.Int("threads", options.threads, 1, 256));
  options.memory_bytes = ReadMemory(keys, options.memory_bytes);
  return WithEvaluatorKeys({options, budget}, keys);
}

std::shared_ptr<const AgentOptions> ReadMcts(Settings& keys) {
  Budget budget = ReadBudget(keys);
  if (budget.nodes > 0 && keys.Has("sims")) keys.Fail("sims", "is the same as nodes; give one");
  const bool has_budget = budget.nodes > 0 || budget.seconds > 0;
  budget.nodes = keys.Int(
      "sims", has_budget ? static_cast<int64_t>(budget.nodes) : kDefaultSimulations, 1, kMaxNodes);
  MctsOptions options = UsualOptions(keys.ChoiceOf("policy", MctsOptions().policy, kPolicyNames));
  options.reuse = keys.Bool("reuse", options.reuse);
  options.batch = static_cast<int>(keys.Int("batch", options.batch, 1, 4096));
  options.considered = static_cast<int>(keys.Int("considered", options.considered, 1, 10'000));
  options.noise = static_cast<float>(keys.Real("noise", options.noise, 0, 1000));
  options.memory_bytes = ReadMemory(keys, options.memory_bytes);
  return WithEvaluatorKeys({options, budget}, keys);
}

std::shared_ptr<const AgentOptions> ReadBest(Settings& keys) {
  Budget budget = ReadBudget(keys);
  if (budget.nodes == 0 && budget.seconds == 0) budget.nodes = kDefaultBestNodes;
  MinimaxOptions options;
  options.threads = static_cast<int>(keys.Int("threads", options.threads, 1, 256));
  options.luck = keys.Bool("luck", options.luck);
  options.memory_bytes = ReadMemory(keys, options.memory_bytes);
  SearchAgentConfig config(options, budget);
  config.picks_search = true;
  return WithEvaluatorKeys(std::move(config), keys);
}

bool SearchAgentConfig::SetConstant(std::string_view key, float value) {
  const auto set = [&](auto& options) {
    for (const auto& constant : ConstantsOf(options)) {
      if (constant.key != key) continue;
      options.*constant.value = std::clamp(value, constant.least, kMostConstant);
      given.emplace(key);
      return true;
    }
    return false;
  };
  return std::visit(set, search.algorithm);
}

std::string_view SearchAgentConfig::Kind() const {
  return picks_search ? kBest : mcts() != nullptr ? kMcts : kMinimax;
}

std::string SearchAgentConfig::Text() const {
  std::vector<std::string> keys;
  const auto add = [&]<typename T>(const char* key, const T& value,
                                   const std::type_identity_t<T>& usual) {
    if (value != usual) keys.push_back(fmt::format("{}={}", key, value));
  };
  const auto add_constants = [&](const auto& options, const auto& usual) {
    for (const auto& constant : ConstantsOf(options)) {
      const float value = options.*constant.value;
      if (value == usual.*constant.value && !given.contains(constant.key)) continue;
      keys.push_back(fmt::format("{}={}", constant.key, value));
    }
  };
  const Budget budget = search.budget;
  add(mcts() != nullptr ? "sims" : "nodes", budget.nodes, 0);
  add("ms", static_cast<float>(budget.seconds * 1000), 0);
  if (const MctsOptions* options = mcts()) {
    const MctsOptions usual = UsualOptions(options->policy);
    add("policy", kPolicyNames[static_cast<int>(options->policy)], kPolicyNames[0]);
    add("considered", options->considered, usual.considered);
    add_constants(*options, usual);
    add("noise", options->noise, usual.noise);
    add("reuse", options->reuse, usual.reuse);
    add("batch", options->batch, usual.batch);
    add("memory_mb", options->memory_bytes >> 20, usual.memory_bytes >> 20);
  } else {
    const auto& own = std::get<MinimaxOptions>(search.algorithm);
    const MinimaxOptions usual;
    add("depth", own.depth, keys.empty() ? 0 : kMaxDepth);
    add_constants(own, usual);
    add("rolls", own.rolls, usual.rolls);
    add("plain", own.plain, usual.plain);
    add("prune", own.prune, usual.prune);
    add("luck", own.luck, usual.luck);
    add("threads", own.threads, usual.threads);
    add("memory_mb", own.memory_bytes >> 20, usual.memory_bytes >> 20);
  }
  add("strength", strength, kFullStrength);
  add("transfer", transfer, false);
  add("device", KeyValue(device), "");
  add("eval", KeyValue(eval), "");
  return fmt::format("{}:{}", Kind(), fmt::join(keys, ","));
}

AgentConfig WithLuck(const AgentConfig& config) {
  if (config.Search() == nullptr || config.Search()->mcts() != nullptr) return config;
  SearchAgentConfig search = *config.Search();
  std::get<MinimaxOptions>(search.search.algorithm).luck = true;
  return AgentConfig(search);
}

AgentConfig TextbookAgent(const Variant& variant, int depth) {
  SearchAgentConfig config(MinimaxOptions{.depth = depth, .plain = true}, {});
  const std::vector<std::string_view> names = variant.Heuristics();
  config.eval = std::ranges::count(names, "material") > 0 ? "material" : names.front();
  return AgentConfig(config);
}

std::optional<AgentConfig> SearchAgentConfig::WithScaledBudget(double factor) const {
  SearchAgentConfig scaled = *this;
  Budget& budget = scaled.search.budget;
  if (budget.nodes == 0 && budget.seconds == 0) return std::nullopt;
  budget = {static_cast<uint64_t>(std::ceil(factor * static_cast<double>(budget.nodes))),
            factor * budget.seconds};
  return AgentConfig(scaled);
}

}  // namespace alea
