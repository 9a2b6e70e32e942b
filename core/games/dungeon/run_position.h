#pragma once

#include <memory>
#include <optional>
#include <string>

#include "alea/core/game/game_position.h"
#include "alea/core/game/run_view.h"
#include "alea/core/games/dungeon/battle_game.h"
#include "alea/core/games/dungeon/run.h"

namespace alea::dungeon {

// A whole run. To an agent it is the battle at hand; when that ends, the explorer walks on and the
// position becomes the next battle.
class RunPosition final : public GamePosition<BattleGame> {
 public:
  RunPosition(const BattleGame& game, Run run, const State& battle);

  std::unique_ptr<Position> Clone() const override { return std::make_unique<RunPosition>(*this); }

  Verdict Judge() const override;
  void Apply(size_t action, Outcome outcome) override;
  std::string Text() const override;
  std::string Draw(bool colour) const override;
  RunProgress Progress() const;
  Result EpisodeResult() const override { return episode_result_; }

  const Run& run() const { return run_; }

 private:
  const Rules& rules() const { return game().rules(); }
  void LeaveFinishedBattle();

  Run run_;
  Result episode_result_ = Result::kUnfinished;
};

}  // namespace alea::dungeon
