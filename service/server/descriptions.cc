#include "alea/service/server/descriptions.h"

#include "alea/core/game/outcome_text.h"
#include "alea/selfplay/agents/analysis.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

v1::Side SideOf(Player player) {
  return player == Player::kWhite ? v1::SIDE_WHITE : v1::SIDE_BLACK;
}

}  // namespace

v1::State StateOf(const Position& position) {
  const Verdict verdict = position.Judge();
  v1::State state;
  state.set_position(position.Text());
  if (!verdict.IsOver()) state.set_to_act(SideOf(position.ToAct()));
  state.set_result(ToProto(verdict.result));
  state.set_reason(verdict.reason);
  state.set_drawing(position.Draw(false));
  return state;
}

v1::Scene ToProto(const Scene& scene) {
  static_assert(static_cast<int>(Scene::Thing::Kind::kWall) + 1 == v1::THING_KIND_WALL);
  v1::Scene message;
  message.set_columns(scene.columns);
  message.set_rows(scene.rows);
  message.mutable_notes()->Add(scene.notes.begin(), scene.notes.end());
  for (const Scene::Thing& thing : scene.things) {
    v1::Thing& added = *message.add_things();
    added.set_cell(thing.cell);
    added.set_kind(static_cast<v1::ThingKind>(static_cast<int>(thing.kind) + 1));
    added.set_symbol(thing.symbol);
    added.set_name(thing.name);
    added.set_health(thing.health);
    added.set_max_health(thing.max_health);
    added.set_detail(thing.detail);
  }
  return message;
}

v1::PlyReview ToProto(const PlyReview& review) {
  v1::PlyReview message;
  message.set_mover(SideOf(review.mover));
  message.set_step(review.step);
  message.set_starts_battle(review.starts_battle);
  message.set_best(review.best);
  message.set_white_winning_chance(static_cast<float>(review.white_chance));
  message.set_mistake(static_cast<float>(review.mistake));
  message.set_white_luck(static_cast<float>(review.white_luck));
  return message;
}

void DescribeBranch(const Position& position, size_t action, const OutcomeList& outcomes,
                    const Branch& branch, bool has_attacks, v1::ActionOutcome& message) {
  message.set_step(FormatStep(position, {action, branch.outcome}));
  if (branch.outcome.IsAttack()) message.set_damage(branch.outcome.damage);
  if (branch.outcome != Outcome::None()) {
    message.set_description(DescribeOutcome(position, branch.outcome, has_attacks));
  }
  message.set_probability(outcomes.Chance(branch).ToDouble());
  message.set_odds(outcomes.Chance(branch).ToString());
}

v1::Analysis AnalysisOf(const Position& position, const Decision& decision,
                        std::span<const Line> lines, bool is_brief) {
  v1::Analysis analysis;
  *analysis.mutable_state() = StateOf(position);
  if (!position.Actions().empty()) analysis.set_best(position.ActionText(decision.action));
  analysis.set_white_value(decision.white_value);
  analysis.set_white_winning_chance(WinningChance(decision.white_value));
  analysis.set_depth(decision.depth);
  analysis.set_nodes(decision.nodes);
  for (const size_t action : is_brief ? std::vector<size_t>() : Ranking(decision)) {
    const ActionReport& report = decision.reports[action];
    v1::ActionAnalysis& message = *analysis.add_actions();
    message.set_action(position.ActionText(action));
    if (report.has_value) message.set_white_value(report.white_value);
    message.set_policy(report.policy);
    message.set_visits(report.visits);
  }
  for (const Line& line : lines) {
    v1::AnalysisLine& message = *analysis.add_lines();
    message.set_white_value(line.white_value);
    message.set_plies_to_end(line.plies_to_end);
    for (const std::string& step : StepsOf(position, line)) message.add_steps(step);
  }
  for (const float value : decision.outcome_white_values) analysis.add_outcome_white_values(value);
  return analysis;
}

v1::AttackAnalysis AttackAnalysisOf(const Position& position, const Appraisal& attack,
                                    bool has_attacks) {
  v1::AttackAnalysis message;
  message.set_action(position.ActionText(attack.action));
  message.set_white_value(attack.white_value);
  OutcomeList outcomes;
  position.Outcomes(attack.action, outcomes);
  for (size_t i = 0; i < outcomes.size(); ++i) {
    v1::OutcomeAnalysis& valued = *message.add_outcomes();
    DescribeBranch(position, attack.action, outcomes, outcomes[i], has_attacks,
                   *valued.mutable_outcome());
    valued.set_white_value(attack.outcome_white_values[i]);
  }
  return message;
}

}  // namespace alea
