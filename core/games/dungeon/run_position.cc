#include "alea/core/games/dungeon/run_position.h"

#include <set>
#include <utility>

#include "alea/core/games/dungeon/draw_floor.h"
#include "alea/core/games/dungeon/party.h"
#include "alea/core/games/dungeon/run_notation.h"

namespace alea::dungeon {

RunPosition::RunPosition(const BattleGame& game, Run run, const State& battle)
    : GamePosition(game, battle), run_(std::move(run)) {
  LeaveFinishedBattle();
}

Verdict RunPosition::Judge() const {
  return JudgeRun(rules(), run_, state(), GamePosition::Judge());
}

void RunPosition::Apply(size_t action, Outcome outcome) {
  const Action played = actions()[action];
  const Unit hero = state().UnitAt(LeadingHero(rules(), state()));
  // A hero who falls in its own attack falls to the defender's riposte.
  const bool riposte = played.IsAttack() && ToAct() == Player::kWhite;
  const std::optional<KindId> blamed =
      played.verb() == Verb::kPass
          ? std::nullopt
          : std::optional(state().UnitAt(riposte ? played.to() : played.from()).kind);
  run_.journal.clear();
  GamePosition::Apply(action, outcome);
  if (GamePosition::Judge().result == Result::kBlackWins) {
    run_.killer = blamed;
    run_.held = InventoryOf(hero);
  }
  episode_result_ = Judge().IsOver() ? Result::kUnfinished : GamePosition::Judge().result;
  LeaveFinishedBattle();
}

void RunPosition::LeaveFinishedBattle() {
  if (GamePosition::Judge().IsOver() && !Judge().IsOver()) {
    Reset(NextBattle(rules(), run_, state()));
  }
}

std::string RunPosition::Text() const { return FormatRun(rules(), run_, state()); }

std::string RunPosition::Draw(bool colour) const {
  return run_.journal + DrawFloor(rules(), run_, colour) + '\n' + GamePosition::Draw(colour);
}

RunProgress RunPosition::Progress() const {
  const Result result = Judge().result;
  std::set<std::string> items;
  for (const ItemId item : result == Result::kBlackWins
                               ? run_.held
                               : InventoryOf(state().UnitAt(LeadingHero(rules(), state())))) {
    items.insert(rules().items[item].name);
  }
  return RunProgress{
      .floors = rules().floors,
      .floors_survived = run_.floor.number() - (result == Result::kWhiteWins ? 0 : 1),
      .killer = run_.killer ? rules().units[*run_.killer].name : "",
      .items = {items.begin(), items.end()}};
}

}  // namespace alea::dungeon
