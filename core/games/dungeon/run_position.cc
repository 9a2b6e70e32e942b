#include "alea/core/games/dungeon/run_position.h"

#include <set>
#include <utility>

#include "alea/core/games/dungeon/draw_floor.h"
#include "alea/core/games/dungeon/party.h"
#include "alea/core/games/dungeon/run_notation.h"

namespace alea::dungeon {

RunPosition::RunPosition(const RunGame& game, Run run, RunState state)
    : GamePosition(game, state), run_(std::move(run)) {
  game.EndBattle(state);
  Reset(state);
  LetExplorerChoose();
  episode_result_ = Result::kUnfinished;
}

Verdict RunPosition::Judge() const {
  const Verdict verdict = GamePosition::Judge();
  const bool stalled = verdict.result == Result::kBlackWins && Heroes(rules(), state().room) != 0;
  return stalled ? kStalled : verdict;
}

void RunPosition::Apply(size_t action, Outcome outcome) {
  run_.journal.clear();
  episode_result_ = Result::kUnfinished;
  if (RunGame::InBattle(state())) {
    Fight(action, outcome);
    LetExplorerChoose();
  } else if (const std::optional<Door> door = DoorOpenedBy(state().journey, actions()[action])) {
    Open(*door);
  } else {
    GamePosition::Apply(action, outcome);
  }
}

void RunPosition::Fight(size_t action, Outcome outcome) {
  const dungeon::State& room = state().room;
  const Action played = actions()[action];
  const Unit hero = room.UnitAt(LeadingHero(rules(), room));
  // A hero who falls in its own attack falls to the defender's riposte or thorns.
  const bool riposte = played.IsAttack() && ToAct() == Player::kWhite;
  const std::optional<KindId> blamed =
      played.verb() == Verb::kPass
          ? std::nullopt
          : std::optional(room.UnitAt(riposte ? played.to() : played.from()).kind);
  GamePosition::Apply(action, outcome);
  if (Judge().result == Result::kBlackWins) {
    run_.killer = blamed;
    run_.held = InventoryOf(hero);
  }
}

void RunPosition::Open(Door door) {
  const Result last_battle = state().journey.last_battle;
  Reset(OpenDoor(rules(), run_, state(), door));
  if (RunGame::InBattle(state())) episode_result_ = last_battle;
}

void RunPosition::LetExplorerChoose() {
  if (rules().explorer == Explorer::kAgent || RunGame::InBattle(state())) return;
  Open(state().journey.doors[0]);
}

std::string RunPosition::Text() const { return FormatRun(rules(), run_, state()); }

std::string RunPosition::Draw(bool colour) const {
  return run_.journal + DrawFloor(rules(), run_, colour) + '\n' + GamePosition::Draw(colour);
}

RunProgress RunPosition::Progress() const {
  const Result result = Judge().result;
  const dungeon::State& room = state().room;
  std::set<std::string> items;
  for (const ItemId item : result == Result::kBlackWins
                               ? run_.held
                               : InventoryOf(room.UnitAt(LeadingHero(rules(), room)))) {
    items.insert(rules().items[item].name);
  }
  return RunProgress{
      .floors = rules().floors,
      .floors_survived = run_.floor.number() - (result == Result::kWhiteWins ? 0 : 1),
      .killer = run_.killer ? rules().units[*run_.killer].name : "",
      .items = {items.begin(), items.end()}};
}

}  // namespace alea::dungeon
