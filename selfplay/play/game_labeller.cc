#include "alea/selfplay/play/game_labeller.h"

#include <algorithm>
#include <string>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

// The value of the outcome that was rolled, less the mean over all.
float WhiteLuckOfRoll(const OutcomeList& outcomes, Outcome rolled, const Decision& decision) {
  double luck = 0;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const double happened = outcomes[i].outcome == rolled ? 1 : 0;
    luck += (happened - outcomes[i].probability) * decision.outcome_white_values[i];
  }
  return static_cast<float>(std::clamp(luck, -2.0, 2.0));
}

}  // namespace

void GameLabeller::Start(const v1::Game& recorded, const std::array<Agent*, 2>& agents,
                         const std::array<Rng, 2>& rngs) {
  agents_ = agents;
  rngs_ = rngs;
  request_.actions.clear();
  for (Agent* agent : agents) {
    auto* search = dynamic_cast<SearchAgent*>(agent);
    if (search == nullptr) throw InputError("only a search can label a game");
    search->Attach(request_);
  }
  steps_.clear();
  Replay(variant_, recorded, [&](const Position&, int, Step step) { steps_.push_back(step); });
  position_ = variant_.Parse(recorded.start());
  ply_ = 0;
  game_ = {recorded};
  v1::Game& record = game_.record;
  record.clear_actions();
  record.clear_outcomes();
  record.clear_white_values();
  record.clear_white_lucks();
  record.clear_policy_sizes();
  record.clear_policy_actions();
  record.clear_policy_weights();
  if (record.played_on()) position_->PlayOn();
}

bool GameLabeller::Advance(const std::stop_token& stop, PlayedGame& labelled) {
  v1::Game& record = game_.record;
  OutcomeList outcomes;
  while (ply_ < std::ssize(steps_)) {
    const int player = Index(position_->ToAct());
    if (!agents_[player]->Decide({*position_, rngs_[player], stop}, decision_) ||
        stop.stop_requested()) {
      return false;
    }
    game_.nodes += decision_.nodes;
    const Step step = steps_[ply_];
    position_->Outcomes(step.action, outcomes);
    const bool knows_luck = outcomes.size() > 1 && decision_.action == step.action &&
                            decision_.outcome_white_values.size() == outcomes.size();
    const float luck = knows_luck ? WhiteLuckOfRoll(outcomes, step.outcome, decision_) : 0;
    if (request_.actions.empty()) {
      AppendStep(*position_, step, record);
      decision_.outcome_white_values.clear();
      AppendSearch(*position_, decision_, 0, record);
      if (outcomes.size() > 1 && !knows_luck) {
        request_.actions = {step.action};
        continue;
      }
    }
    request_.actions.clear();
    record.set_white_lucks(ply_++, luck);
    position_->Apply(step.action, step.outcome);
    if (record.played_on()) position_->PlayOn();
  }
  const std::string reason(record.reason());
  FinishGame({ResultOf(record), reason.c_str()}, record);
  labelled = std::move(game_);
  return true;
}

}  // namespace alea
