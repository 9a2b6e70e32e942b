#include "alea/selfplay/review/appraiser.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"

namespace alea {
namespace {

const SearchConfig& SearchOf(const AgentSpec& agent) {
  if (agent.config.Search() != nullptr) return agent.config.Search()->search;
  throw InputError("only best, mcts or minimax can value outcomes, not {}", Quoted(agent.text));
}

AgentSpec AsJudge(AgentSpec spec, const Request& request) {
  spec.make = [make = std::move(spec.make), &request](LeafQueue* queue) {
    return AtFullStrength(make(queue), request);
  };
  return spec;
}

}  // namespace

Appraiser::Appraiser(const AgentSpec& agent, uint64_t seed, std::stop_token stop)
    : search_(SearchOf(agent)),
      whole_run_(agent.whole_run),
      seed_(seed),
      stop_(std::move(stop)),
      agent_(AsJudge(agent, request_)) {}

const Decision& Appraiser::Search(const Position& position) {
  Rng rng = Rng::For(seed_, 0, Stream::kReferee);
  agent_.NewGame();
  agent_.Decide({position, rng, stop_}, decision_);
  return decision_;
}

Appraisal Appraiser::Appraise(const Position& position, size_t action, double share,
                              double most_seconds) {
  constexpr uint64_t kLeastNodes = 16;
  const auto [nodes, seconds] = search_.budget;
  const auto part = static_cast<uint64_t>(static_cast<double>(nodes) * share);
  request_.budget = {std::max(part, std::min(nodes, kLeastNodes)), seconds * share};
  if (seconds > 0 ? most_seconds < seconds * share : nodes > 0) {
    request_.budget->seconds = std::max(most_seconds, 1e-4);
  }
  const auto* minimax = std::get_if<MinimaxOptions>(&search_.algorithm);
  const bool has_depth = minimax != nullptr && minimax->depth < kMaxDepth;
  request_.depth = has_depth ? std::max(minimax->depth - 1, 1) : kMaxDepth;

  Appraisal appraisal = {action};
  OutcomeList outcomes;
  position.Outcomes(action, outcomes);
  for (const Branch& branch : outcomes) {
    const std::unique_ptr<Position> next = position.Clone();
    next->Apply(action, branch.outcome);
    const Result result = whole_run_ ? next->Judge().result : ResultJustReached(*next);
    const float value =
        result != Result::kUnfinished ? WhiteValue(result) : Search(*next).white_value;
    appraisal.outcome_white_values.push_back(value);
    appraisal.white_value += branch.probability * value;
  }
  request_ = {};
  return appraisal;
}

std::vector<Appraisal> Appraiser::Attacks(const Position& position, double most_seconds) {
  std::vector<size_t> attacks;
  double searches = 0;
  OutcomeList outcomes;
  for (size_t action = 0; action < position.Actions().size(); ++action) {
    position.Outcomes(action, outcomes);
    if (outcomes.size() == 1 || !outcomes[0].outcome.IsAttack()) continue;
    attacks.push_back(action);
    searches += static_cast<double>(outcomes.size());
  }
  std::vector<Appraisal> appraisals;
  appraisals.reserve(attacks.size());
  for (const size_t attack : attacks) {
    appraisals.push_back(Appraise(position, attack, 0.25 / searches, most_seconds / searches));
  }
  return appraisals;
}

}  // namespace alea
