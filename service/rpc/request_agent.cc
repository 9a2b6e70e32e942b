#include "alea/service/rpc/request_agent.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/games/shipped_nets.h"
#include "alea/core/search/constants.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/search_agent_config.h"

namespace alea {
namespace {

constexpr std::array<std::string_view, 4> kKinds = {"best", "mcts", "minimax", "random"};
// A key that is not listed is refused, so a new one that takes a path, or spends the server's
// threads or memory, is safe until someone adds it here.
std::vector<std::string_view> RequestKeys() {
  std::vector<std::string_view> keys = {
      "depth", "nodes",  "sims",  "ms",    "eval",       "transfer", "plain", "prune",
      "noise", "policy", "reuse", "batch", "considered", "luck",     "rolls", "strength"};
  const auto add_constants = [&](const auto& options) {
    for (const auto& constant : ConstantsOf(options)) keys.push_back(constant.key);
  };
  add_constants(MinimaxOptions());
  add_constants(MctsOptions());
  return keys;
}

void CheckAmong(std::string_view what, std::string_view name,
                std::span<const std::string_view> names) {
  if (std::ranges::count(names, name) == 0) {
    throw InputError("{} cannot be {} in a request; choose from {}", what, Quoted(name),
                     fmt::join(names, ", "));
  }
}

void CheckBudget(Settings& keys, std::string_view key, double limit) {
  if (!keys.Has(key)) return;
  const std::string value = keys.Text(key, "");
  const std::optional<double> number = ParseNumber<double>(value);
  if (!number || !(*number <= limit)) {
    throw InputError("{} must be a number up to {:.0f} on this server, not {}", key, limit,
                     Quoted(value));
  }
}

}  // namespace

bool HasRequestKeys(Settings& keys) {
  return std::ranges::any_of(RequestKeys(), [&](std::string_view key) { return keys.Has(key); });
}

AgentConfig ReadRequestAgent(std::string_view text, const Variant& variant, const Limits& limits) {
  CheckLength("agent", text, kMaxPhraseBytes);
  if (Trim(text).empty()) {
    SearchAgentConfig usual = *AgentConfig::Parse(kDefaultRequestAgent).Search();
    usual.search.budget.nodes = std::min<uint64_t>(usual.search.budget.nodes, limits.search_nodes);
    return AgentConfig(usual);
  }
  CheckAmong("an agent", KindOf(text), kKinds);
  Settings keys = ReadKeys(text);
  static const std::vector<std::string_view> allowed = RequestKeys();
  Settings others = keys;
  for (const std::string_view key : allowed) others.Take(key);
  others.RejectUnread("an agent in a request");
  if (keys.Has("eval")) {
    std::vector<std::string_view> evaluators = variant.Heuristics();
    evaluators.push_back(kBuiltinEvaluator);
    CheckAmong("eval", Lower(keys.Text("eval", "")), evaluators);
  }
  CheckBudget(keys, "ms", 1000 * limits.search_seconds);
  for (const char* key : {"nodes", "sims"}) {
    CheckBudget(keys, key, static_cast<double>(limits.search_nodes));
  }
  return AgentConfig::Parse(text);
}

}  // namespace alea
