#pragma once

#include <memory>
#include <optional>

#include "alea/core/games/dungeon/run_game.h"
#include "alea/core/search/search_agents.h"

namespace alea::dungeon {

// Plays a run with a search that knows only single battles. It fights each for its own sake, and
// between them does as the thorough explorer would.
class BattleAgent final : public SearchAgent {
 public:
  // `search` must be a `SearchAgent` of `game`, which must outlive it.
  BattleAgent(const BattleGame& game, std::unique_ptr<Agent> search)
      : game_(game), search_(std::move(search)) {}

  void NewGame() override {
    battle_.reset();
    search_->NewGame();
  }

  bool Decide(const Turn& turn, Decision& decision) override {
    const GamePosition<RunGame>& run = PositionOf<RunGame>(turn);
    if (!RunGame::InBattle(run.state())) {
      Explore(run, decision);
      return true;
    }
    if (!battle_) battle_.emplace(game_, run.state().room);
    if (request() != nullptr) static_cast<SearchAgent&>(*search_).Attach(*request());
    if (!search_->Decide({*battle_, turn.rng, turn.stop}, decision)) return false;
    battle_.reset();
    return true;
  }

 private:
  void Explore(const GamePosition<RunGame>& run, Decision& decision) const {
    decision.Clear();
    decision.action = 0;
    while (request() != nullptr && !request()->Allows(decision.action)) ++decision.action;
    decision.searched = true;
    decision.white_value = WhiteValue(run.state().journey.last_battle);
    decision.reports.resize(run.actions().size());
    decision.reports[decision.action] = {1, 0, true, decision.white_value};
    if (request() == nullptr || !request()->on_lines) return;
    const Line line = {decision.white_value, 0, {{decision.action, Outcome::None()}}};
    request()->on_lines(decision, {&line, 1});
  }

  const BattleGame& game_;
  const std::unique_ptr<Agent> search_;
  // It lasts while the search waits for its queue.
  std::optional<GamePosition<BattleGame>> battle_;
};

}  // namespace alea::dungeon
