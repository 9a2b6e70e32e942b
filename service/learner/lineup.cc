#include "alea/service/learner/lineup.h"

#include <algorithm>

#include "alea/core/game/run_view.h"
#include "alea/core/util/text.h"
#include "alea/service/rpc/request_agent.h"

namespace alea {
namespace {

bool MayTravel(const std::string& agent, const Variant& variant) {
  try {
    ReadWorkAgent(agent, variant);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Lineup::Lineup(const Variant& variant, const Recipe& recipe, uint64_t seed,
               const AgentContext& context)
    : variant_(variant), recipe_(recipe), seed_(seed) {
  for (const std::string& text : recipe.sparring_partners) {
    try {
      v1::Opponent& opponent = opponents_.emplace_back();
      opponent.set_agent(kPastOpponent);
      if (Lower(Trim(text)) == kPastOpponent) continue;
      AgentSpec agent = MakeAgent(WithLuck(AgentConfig::Parse(text)), variant, context);
      opponent.set_agent(agent.text);
      const SearchAgentConfig* search = agent.config.Search();
      if (const auto file = search != nullptr ? search->ModelPath(variant) : std::nullopt) {
        SearchAgentConfig without_file = *search;
        without_file.eval = without_file.device = "";
        if (MayTravel(without_file.Text(), variant) && !agent.batch_evaluator) {
          opponent.set_agent(without_file.Text());
          opponent.set_model_id(models_.emplace_back(Model::Load(*file)).info.id);
        }
      }
      if (MayTravel(opponent.agent(), variant)) continue;
      if (recipe.IsBatched())
        throw InputError("a {} cannot play {}", recipe.architecture, Quoted(text));
      local_.push_back(std::move(agent));
    } catch (const InputError& error) {
      throw InputError("--opponent: {}", error.what());
    }
  }
}

const AgentSpec* Lineup::LocalOpponent(std::string_view text) const {
  const auto found = std::ranges::find(local_, text, &AgentSpec::text);
  return found == local_.end() ? nullptr : &*found;
}

bool Lineup::HasPastOpponent() const {
  return std::ranges::count(opponents_, kPastOpponent, &v1::Opponent::agent) > 0;
}

void Lineup::Fill(const Stage& stage, int count, bool is_local, v1::FetchWorkResponse& work) const {
  const SearchAgentConfig player = recipe_.Player(stage.games, stage.boost);
  v1::SelfPlaySearch& search = *work.mutable_search();
  search.set_agent(player.Text());
  if (const MctsOptions* mcts = player.mcts()) {
    search.set_sims(player.search.budget.nodes);
    search.set_considered(mcts->considered);
    search.set_scale(mcts->scale);
    search.set_exploration(mcts->exploration);
  }
  work.set_seed(seed_);
  work.set_model_id(stage.model_id);
  for (int n = 0; n < count; ++n) {
    // The trainer draws from the same stream, but by the seed itself.
    Rng rng = Rng::For(Mix(seed_ + 1), work.first_index() + n, Stream::kTraining);
    work.add_starts(StartOfGame(work.first_index() + n, rng));
    if (opponents_.empty() || rng.Uniform() >= recipe_.sparring_share) continue;
    v1::Opponent opponent = opponents_[rng.Below(opponents_.size())];
    if (!is_local && LocalOpponent(opponent.agent()) != nullptr) continue;
    if (opponent.agent() == kPastOpponent) {
      opponent.set_agent(search.agent());
      opponent.set_model_id(stage.past_id);
    }
    opponent.set_game(n);
    opponent.set_plays_white(rng.Below(2) == 0 && variant_.As<RunView>() == nullptr);
    *work.add_opponents() = std::move(opponent);
  }
}

std::string Lineup::StartOfGame(uint64_t index, Rng& rng) const {
  std::unique_ptr<Position> position = StartOf(variant_, seed_, index);
  OutcomeList outcomes;
  for (uint64_t left = rng.Below(recipe_.random_plies + 1); left > 0; --left) {
    std::unique_ptr<Position> next = position->Clone();
    const size_t action = rng.Below(next->Actions().size());
    next->Outcomes(action, outcomes);
    next->Apply(action, outcomes[outcomes.Roll(rng)].outcome);
    if (next->Judge().IsOver()) break;
    position = std::move(next);
  }
  return position->Text();
}

}  // namespace alea
