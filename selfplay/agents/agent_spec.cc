#include "alea/selfplay/agents/agent_spec.h"

#include <algorithm>
#include <array>

#include "alea/core/games/shipped_nets.h"
#include "alea/core/rules/settings.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/search_spec.h"
#include "alea/selfplay/agents/uci_agent.h"

namespace alea {
namespace {

AgentSpec ReadRandom(Settings& keys, const Variant& /*variant*/, const AgentContext& /*context*/) {
  keys.RejectUnread("random");
  return {.make = [](LeafQueue*) { return std::make_unique<RandomAgent>(); }};
}

AgentSpec RefuseRemote(Settings& /*keys*/, const Variant& /*variant*/,
                       const AgentContext& /*context*/) {
  throw InputError("a remote agent cannot be used here");
}

struct Kind {
  std::string_view name;
  // Refuses the keys that it does not know before it does anything slow.
  AgentSpec (*read)(Settings& keys, const Variant& variant, const AgentContext& context);
};

constexpr std::array kKinds = {Kind{"random", ReadRandom}, Kind{"minimax", ReadMinimax},
                               Kind{"mcts", ReadMcts}, Kind{"uci", ReadUci},
                               Kind{kRemoteKind, RefuseRemote}};

}  // namespace

AgentSpec ParseAgent(std::string_view text, const Variant& variant, const AgentContext& context) {
  const std::string name = KindOf(text);
  const auto* kind = std::ranges::find(kKinds, name, &Kind::name);
  if (kind == kKinds.end()) {
    std::array<std::string_view, kKinds.size()> names;
    std::ranges::transform(kKinds, names.begin(), &Kind::name);
    throw InputError("{}", UnknownName("agent", name, names));
  }
  Settings keys = ReadKeys(text);
  AgentSpec spec = kind->read(keys, variant, context);
  spec.text = AsUtf8(text);
  return spec;
}

std::optional<std::filesystem::path> ModelPathOf(std::string_view text, const Variant& variant) {
  Settings keys = ReadKeys(text);
  const std::string name = Lower(keys.Text("eval", ""));
  if (name == kBuiltinEvaluator || std::ranges::count(variant.Heuristics(), name) > 0) {
    return std::nullopt;
  }
  const std::filesystem::path path = keys.Path("eval");
  std::error_code error;
  const bool is_model = std::filesystem::is_regular_file(path, error) || !ModelsIn(path).empty();
  return !path.empty() && is_model ? std::optional(path) : std::nullopt;
}

std::optional<std::string> ServerOf(std::string_view text) {
  Settings keys = ReadKeys(text);
  if (KindOf(text) == kRemoteKind && keys.Has("server")) return keys.Text("server", "");
  const std::string eval = keys.Text("eval", "");
  if (!eval.starts_with(kRemotePrefix)) return std::nullopt;
  return eval.substr(kRemotePrefix.size());
}

SoloAgent::SoloAgent(const AgentSpec& spec)
    : evaluator_(spec.batch_evaluator),
      queue_(evaluator_ ? std::make_unique<LeafQueue>(*evaluator_) : nullptr),
      agent_(spec.make(queue_.get())) {}

void SoloAgent::Decide(const Turn& turn, Decision& decision) {
  while (!agent_->Decide(turn, decision)) queue_->Flush();
}

}  // namespace alea
