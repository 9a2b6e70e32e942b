#include "alea/selfplay/agents/agent_spec.h"

#include <fmt/format.h>

#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"

namespace alea {

std::string AgentSpec::Title() const {
  const SearchAgentConfig* asked = config.Search();
  if (asked != nullptr && asked->picks_search) {
    return fmt::format("{} ({}, {})", text, search, evaluator);
  }
  const bool is_named = evaluator.empty() || (asked != nullptr && Lower(asked->eval) == evaluator);
  return is_named ? text : text + " (" + evaluator + ")";
}

AgentSpec MakeAgent(const AgentConfig& config, const Variant& variant,
                    const AgentContext& context) {
  AgentSpec spec = config.options().Make(variant, context);
  spec.text = config.Text();
  spec.config = config;
  return spec;
}

AgentSpec ParseAgent(std::string_view text, const Variant& variant, const AgentContext& context) {
  return MakeAgent(AgentConfig::Parse(text), variant, context);
}

std::optional<std::filesystem::path> ModelPathOf(std::string_view text, const Variant& variant) {
  const AgentConfig config = AgentConfig::Parse(text);
  return config.Search() != nullptr ? config.Search()->ModelPath(variant) : std::nullopt;
}

SoloAgent::SoloAgent(const AgentSpec& spec)
    : evaluator_(spec.batch_evaluator),
      queue_(evaluator_ ? std::make_unique<LeafQueue>(*evaluator_) : nullptr),
      agent_(spec.make(queue_.get())) {}

void SoloAgent::Decide(const Turn& turn, Decision& decision) {
  while (!agent_->Decide(turn, decision)) queue_->Flush();
}

}  // namespace alea
