#include "alea/selfplay/agents/agent_config.h"

#include <algorithm>
#include <vector>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/agents/uci_agent.h"

namespace alea {
namespace {

struct RandomOptions final : AgentOptions {
  static std::shared_ptr<const AgentOptions> Read(Settings& /*keys*/) {
    return std::make_shared<RandomOptions>();
  }
  AgentSpec Make(const Variant& /*variant*/, const AgentContext& /*context*/) const override {
    return {.make = [](LeafQueue*) { return std::make_unique<RandomAgent>(); }};
  }
};

std::vector<AgentKind>& AgentKinds() {
  static std::vector<AgentKind> kinds = {{"random", RandomOptions::Read},
                                         {"best", ReadBest},
                                         {"minimax", ReadMinimax},
                                         {"mcts", ReadMcts},
                                         {"uci", ReadUci}};
  return kinds;
}

}  // namespace

std::optional<AgentConfig> AgentOptions::WithScaledBudget(double /*factor*/) const {
  return std::nullopt;
}

void RegisterAgentKind(AgentKind kind) {
  std::erase_if(AgentKinds(), [&](const AgentKind& other) { return other.name == kind.name; });
  AgentKinds().push_back(kind);
}

AgentConfig::AgentConfig(const SearchAgentConfig& search)
    : options_(std::make_shared<SearchAgentConfig>(search)), text_(AsUtf8(search.Text())) {}

AgentConfig AgentConfig::Parse(std::string_view text) {
  const std::string name = KindOf(text);
  const auto kind = std::ranges::find(AgentKinds(), name, &AgentKind::name);
  if (kind == AgentKinds().end()) {
    std::vector<std::string_view> names(AgentKinds().size());
    std::ranges::transform(AgentKinds(), names.begin(), &AgentKind::name);
    throw InputError("{}", UnknownName("agent", name, names));
  }
  Settings keys = ReadKeys(text);
  AgentConfig config;
  config.options_ = kind->read(keys);
  keys.RejectUnread(name);
  config.text_ = AsUtf8(text);
  return config;
}

const SearchAgentConfig* AgentConfig::Search() const {
  return dynamic_cast<const SearchAgentConfig*>(options_.get());
}

}  // namespace alea
