#pragma once

#include <memory>
#include <optional>
#include <string>

#include "alea/core/game/game_position.h"
#include "alea/core/game/run_view.h"
#include "alea/core/games/dungeon/run.h"
#include "alea/core/games/dungeon/run_game.h"

namespace alea::dungeon {

// A whole run. To an agent it is the room at hand; when a door is opened, it becomes the next room.
class RunPosition final : public GamePosition<RunGame> {
 public:
  RunPosition(const RunGame& game, Run run, RunState state);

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
  void Fight(size_t action, Outcome outcome);
  void Open(Door door);
  void LetExplorerChoose();

  Run run_;
  Result episode_result_ = Result::kUnfinished;
};

}  // namespace alea::dungeon
