#include "alea/selfplay/play/game_runner.h"

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/play/game_labeller.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

constexpr int kUsualPlies = 256;
// A game's own rules should end it long before.
constexpr int kMaxPlies = 1'000'000;

void Describe(const AgentSpec& spec, v1::Player& player) {
  player.set_agent(spec.text);
  player.set_model_id(spec.model_id);
  if (spec.model_id.empty() && spec.Title() != spec.text) player.set_evaluator(spec.evaluator);
}

}  // namespace

GameRunner::GameRunner(const Variant& variant, const std::array<const AgentSpec*, 2>& specs,
                       const std::array<LeafQueue*, 2>& queues)
    : variant_(variant),
      specs_(specs),
      agents_{specs[0]->make(queues[0]), specs[1]->make(queues[1])} {}

GameRunner::~GameRunner() = default;

void GameRunner::Start(const Fixture& fixture) {
  white_ = fixture.swapped ? 1 : 0;
  dice_ = Rng::For(fixture.seed, fixture.index, Stream::kDice);
  search_ = {Rng::For(fixture.seed, fixture.index, Stream::kWhiteSearch),
             Rng::For(fixture.seed, fixture.index, Stream::kBlackSearch)};
  for (const std::unique_ptr<Agent>& agent : agents_) agent->NewGame();

  game_ = {};
  labelling_ = fixture.recorded != nullptr;
  if (labelling_) {
    if (!labeller_) labeller_ = std::make_unique<GameLabeller>(variant_);
    return labeller_->Start(*fixture.recorded, {agents_[white_].get(), agents_[1 - white_].get()},
                            search_);
  }
  position_ = fixture.start.empty() ? StartOf(variant_, fixture.seed, fixture.start_index)
                                    : variant_.Parse(fixture.start);
  for (const std::unique_ptr<Agent>& agent : agents_) agent->Recall(*position_, "");
  v1::Game& record = game_.record;
  record.set_seed(fixture.seed);
  record.set_index(fixture.index);
  record.set_start(position_->Text());
  Describe(*specs_[white_], *record.mutable_white());
  Describe(*specs_[1 - white_], *record.mutable_black());
  record.mutable_actions()->Reserve(kUsualPlies);
  record.mutable_outcomes()->Reserve(kUsualPlies);
}

bool GameRunner::Advance(const std::stop_token& stop) {
  if (labelling_) return labeller_->Advance(stop, game_);
  OutcomeList outcomes;
  while (!position_->Actions().empty()) {
    if (game_.record.actions_size() == kMaxPlies) {
      throw InputError("game {} is not over at the limit of {} plies; its rules must end it sooner",
                       game_.record.index(), WithCommas(kMaxPlies));
    }
    const int player = Index(position_->ToAct());
    if (!agents_[player ^ white_]->Decide({*position_, search_[player], stop}, decision_) ||
        stop.stop_requested()) {
      return false;
    }
    position_->Outcomes(decision_.action, outcomes);
    const size_t rolled = outcomes.Roll(dice_);
    const Step step = {decision_.action, outcomes[rolled].outcome};
    AppendStep(*position_, step, game_.record);
    if (decision_.searched) AppendSearch(*position_, decision_, rolled, game_.record);
    game_.nodes += decision_.nodes;
    position_->Apply(step.action, step.outcome);
  }
  FinishGame(position_->Judge(), game_.record);
  return true;
}

}  // namespace alea
