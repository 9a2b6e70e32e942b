#include "alea/service/server/rules_calls.h"

#include <algorithm>

#include "alea/core/dice/fresh_seed.h"
#include "alea/core/game/outcome_text.h"
#include "alea/core/game/steps.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/wire.h"
#include "alea/service/server/descriptions.h"

namespace alea {
namespace {

template <typename Request>
uint64_t SeedOf(const Request& request) {
  return request.has_seed() ? request.seed() : FreshSeed();
}

// Fills in `message`, and returns the position that follows.
std::unique_ptr<Position> Follow(const Position& position, size_t action,
                                 const OutcomeList& outcomes, const Branch& branch,
                                 bool has_attacks, v1::ActionOutcome& message) {
  std::unique_ptr<Position> next = position.Clone();
  next->Apply(action, branch.outcome);
  DescribeBranch(position, action, outcomes, branch, has_attacks, message);
  message.set_position(next->Text());
  return next;
}

Step ChooseStep(const Position& position, const v1::ApplyActionRequest& request) {
  CheckLength("action", request.action(), kMaxPhraseBytes);
  const std::optional<size_t> action = position.FindAction(request.action());
  // Then it has its outcome, or is not legal.
  if (!action) return ParseStep(position, request.action());
  OutcomeList outcomes;
  position.Outcomes(*action, outcomes);
  Rng dice = Rng::For(SeedOf(request), request.history_size(), Stream::kDice);
  return {*action, outcomes[outcomes.Roll(dice)].outcome};
}

}  // namespace

v1::NewGameResponse NewGame(const GameCatalog& games, const v1::NewGameRequest& request) {
  const std::shared_ptr<const Variant> variant = games.Find(request.game());
  v1::NewGameResponse response;
  response.set_seed(SeedOf(request));
  *response.mutable_state() = StateOf(*StartOf(*variant, response.seed(), request.index()));
  *response.mutable_rules() = ToProto(variant->rules());
  return response;
}

v1::ListActionsResponse ListActions(const GameCatalog& games,
                                    const v1::ListActionsRequest& request) {
  const std::shared_ptr<const Variant> variant = games.Find(request.game());
  const auto position = PositionAfter(*variant, request.position(), request.history());
  v1::ListActionsResponse response;
  *response.mutable_state() = StateOf(*position);
  const SceneView* view = request.scene() ? variant->As<SceneView>() : nullptr;
  if (view != nullptr) *response.mutable_scene() = ToProto(view->SceneOf(*position));
  const bool has_attacks = variant->HasAttacks();
  OutcomeList outcomes;
  for (size_t action = 0; action < position->Actions().size(); ++action) {
    v1::LegalAction& legal = *response.add_actions();
    legal.set_action(position->ActionText(action));
    legal.set_code(position->Actions()[action]);
    position->Outcomes(action, outcomes);
    for (const Branch& branch : outcomes) {
      Follow(*position, action, outcomes, branch, has_attacks, *legal.add_outcomes());
    }
    if (view == nullptr) continue;
    const auto [from, to, label] = view->GestureOf(*position, action);
    if (from) legal.set_from_cell(*from);
    if (to) legal.set_to_cell(*to);
    legal.set_label(label);
  }
  if (request.encode() && !position->Actions().empty()) {
    LeafBatch leaves;
    position->Encode(leaves);
    ToProto(leaves, *response.mutable_leaves());
    const ModelRegistry::Entry model = games.models().DefaultFor(*variant, {MctsOptions(), {}});
    response.mutable_leaves()->set_model_id(model ? model->info().id : kNoModel);
  }
  return response;
}

v1::ApplyActionResponse ApplyAction(const GameCatalog& games,
                                    const v1::ApplyActionRequest& request) {
  const std::shared_ptr<const Variant> variant = games.Find(request.game());
  const auto position = PositionAfter(*variant, request.position(), request.history());
  const Step step = ChooseStep(*position, request);
  OutcomeList outcomes;
  position->Outcomes(step.action, outcomes);
  const Branch& branch = *std::ranges::find(outcomes, step.outcome, &Branch::outcome);
  v1::ApplyActionResponse response;
  *response.mutable_state() = StateOf(*Follow(*position, step.action, outcomes, branch,
                                              variant->HasAttacks(), *response.mutable_outcome()));
  return response;
}

}  // namespace alea
