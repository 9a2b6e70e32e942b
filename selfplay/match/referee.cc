#include "alea/selfplay/match/referee.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

constexpr const char* kRefereeTag = "Referee";
constexpr const char* kLuckTag = "WhiteLuck";

std::string TagOf(const v1::Game& game, std::string_view name) {
  for (const v1::Tag& tag : game.tags()) {
    if (tag.name() == name) return tag.value();
  }
  return "";
}

void SetTag(const char* name, const std::string& value, v1::Game& game) {
  auto& tags = *game.mutable_tags();
  const auto found = std::ranges::find(tags, std::string_view(name), &v1::Tag::name);
  v1::Tag& tag = found != tags.end() ? *found : *tags.Add();
  tag.set_name(name);
  tag.set_value(value);
}

float WhiteValueAfter(const Position& position, Step step, SoloAgent& agent, Rng rng,
                      const std::stop_token& stop, Decision& decision) {
  const std::unique_ptr<Position> next = position.Clone();
  next->Apply(step.action, step.outcome);
  const Result result = ResultJustReached(*next);
  if (result != Result::kUnfinished) return WhiteValue(result);
  agent.Decide({*next, rng, stop}, decision);
  return decision.white_value;
}

}  // namespace

void Referee::Annotate(v1::Game& game, const std::stop_token& stop) {
  std::unique_ptr<SoloAgent> agent = TakeAgent();
  agent->NewGame();
  Rng rng = Rng::For(game.seed(), game.index(), Stream::kReferee);
  Decision decision;
  OutcomeList outcomes;
  double luck = 0;
  Replay(variant_, game, [&](const Position& position, int /*ply*/, Step step) {
    position.Outcomes(step.action, outcomes);
    if (outcomes.size() == 1 || stop.stop_requested()) return;
    const Rng search(rng.Next());
    for (const Branch& branch : outcomes) {
      const double happened = branch.outcome == step.outcome ? 1 : 0;
      luck +=
          (happened - branch.probability) *
          WhiteValueAfter(position, {step.action, branch.outcome}, *agent, search, stop, decision);
    }
  });
  if (stop.stop_requested()) return;
  SetTag(kRefereeTag, Name(), game);
  SetTag(kLuckTag, fmt::format("{:.6f}", luck / 2), game);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(agent));
}

std::string Referee::Name() const {
  return judge_.model_id.empty() ? judge_.text : judge_.text + ' ' + judge_.model_id;
}

std::unique_ptr<SoloAgent> Referee::TakeAgent() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<SoloAgent>(judge_);
  std::unique_ptr<SoloAgent> agent = std::move(idle_.back());
  idle_.pop_back();
  return agent;
}

double WhiteLuckOf(const v1::Game& game) {
  const std::string text = TagOf(game, kLuckTag);
  const double luck = text.empty() ? 0 : ParseNumber<double>(text).value_or(NAN);
  // No roll is worth more than a point.
  if (std::abs(luck) <= game.actions_size()) return luck;
  throw InputError("game {} cannot have {} as its {}", game.index(), Quoted(text), kLuckTag);
}

std::string RefereeOf(const v1::Game& game) { return TagOf(game, kRefereeTag); }

AgentConfig DefaultReferee(const std::vector<const AgentSpec*>& players, const Variant& variant) {
  // It searches after every outcome.
  const uint64_t fewer = variant.WidestRoll() == Rolls::kWide ? 8 : 1;
  for (const AgentSpec* player : players) {
    const SearchAgentConfig* search = player->config.Search();
    // The referee asks for one leaf at a time, for which a resnet is too slow.
    if (search == nullptr || player->batch_evaluator || !search->ModelPath(variant)) continue;
    SearchAgentConfig referee(MctsOptions{.noise = 0}, {.nodes = 64 / fewer});
    referee.transfer = true;
    // As it was written, since the full path changes if the folder is moved.
    referee.eval = search->eval;
    return AgentConfig(referee);
  }
  return AgentConfig(SearchAgentConfig(MinimaxOptions(), {.nodes = 200 / fewer}));
}

}  // namespace alea
