#include "alea/service/request_agent.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr std::string_view kDefaultAgent = "mcts:sims=800,noise=0";
constexpr std::array<std::string_view, 3> kKinds = {"mcts", "minimax", "random"};

void CheckAmong(std::string_view what, std::string_view name,
                std::span<const std::string_view> names) {
  if (std::ranges::count(names, name) == 0) {
    throw InputError("{} cannot be {} in a request; choose from {}", what, Quoted(name),
                     fmt::join(names, ", "));
  }
}

void CheckBudget(std::string_view key, std::string_view value, double limit) {
  const std::optional<double> number = value.empty() ? std::nullopt : ParseNumber<double>(value);
  if (!number || !(*number <= limit)) {
    throw InputError("{} must be a number up to {:.0f} on this server, not {}", key, limit,
                     Quoted(value));
  }
}

}  // namespace

RequestAgent RequestAgent::Check(std::string_view text, const Variant& variant,
                                 const Limits& limits) {
  CheckLength("agent", text, kMaxPhraseBytes);
  const std::string lower = Lower(Trim(text).empty() ? kDefaultAgent : text);
  const std::string_view spec = lower;
  const size_t colon = std::min(spec.find(':'), spec.size());
  RequestAgent agent{.kind = std::string(Trim(spec.substr(0, colon)))};
  CheckAmong("an agent", agent.kind, kKinds);

  // The spec is written out again from what was checked, so its reader can see nothing else.
  for (const std::string_view pair : Split(spec.substr(std::min(colon + 1, spec.size())), ',')) {
    if (Trim(pair).empty()) continue;
    const size_t equals = pair.find('=');
    if (equals == std::string_view::npos) throw InputError("{} is not key=value", Quoted(pair));
    const std::string_view key = Trim(pair.substr(0, equals));
    const std::string_view value = Trim(pair.substr(equals + 1));
    CheckAmong("an agent's key", key, kRequestKeys);
    if (key == "eval") {
      std::vector<std::string_view> evaluators = variant.Heuristics();
      evaluators.emplace_back("builtin");
      CheckAmong("eval", value, evaluators);
      agent.has_eval = true;
    }
    if (key == "transfer") agent.transfer = value == "true";
    if (key == "ms") CheckBudget(key, value, 1000 * limits.search_seconds);
    if (key == "nodes" || key == "sims") {
      CheckBudget(key, value, static_cast<double>(limits.search_nodes));
    }
    agent.keys += fmt::format("{}{}={}", agent.keys.empty() ? "" : ",", key, value);
  }
  return agent;
}

}  // namespace alea
