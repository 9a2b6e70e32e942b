#include "alea/selfplay/study/exhibit.h"

#include <fmt/format.h>

#include "alea/core/game/board_view.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

constexpr int kMaxFrames = 600;

}  // namespace

Exhibit ExhibitOf(const Variant& variant, const v1::Game& game) {
  const Result result = ResultOf(game);
  Exhibit exhibit = {.title = fmt::format("Game {}: {}{} ({}) after {} plies", game.index(),
                                          Name(result), result == Result::kDraw ? "" : " wins",
                                          game.reason(), game.actions_size()),
                     .on_board = variant.As<BoardView>() != nullptr};
  std::string caption = "the start";
  const auto show = [&](const Position& position) {
    exhibit.frames.push_back({caption, exhibit.on_board ? position.Text() : position.Draw(false)});
  };
  const bool has_attacks = variant.HasAttacks();
  OutcomeList outcomes;
  show(*Replay(variant, game, [&](const Position& position, int ply, Step step) {
    if (ply >= game.actions_size() - kMaxFrames) show(position);
    caption =
        fmt::format("ply {}: {} {}", ply + 1, Name(position.ToAct()), FormatStep(position, step));
    position.Outcomes(step.action, outcomes);
    for (const Branch& branch : outcomes) {
      if (outcomes.size() == 1 || branch.outcome != step.outcome) continue;
      const char* what = !has_attacks ? "rolled" : step.outcome.damage == 0 ? "a miss" : "a hit";
      caption += fmt::format(", {} at {:.0f}%", what, 100 * branch.probability);
    }
  }));
  return exhibit;
}

}  // namespace alea
