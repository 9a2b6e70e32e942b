#pragma once

// Divides a game's result into mistakes and luck, as backgammon programs do. All figures are in
// points, where a win is 1 and a draw is a half.

#include <span>
#include <string>

#include "alea/core/game/steps.h"
#include "alea/selfplay/review/appraiser.h"

namespace alea {

struct PlyReview {
  Player mover = Player::kWhite;
  // What was played, with its outcome, and the action that search prefers.
  std::string step;
  std::string best;
  // What White could expect before it.
  double white_chance = 0;
  // How much less the mover could expect of its action than of the best. Never negative.
  double mistake = 0;
  // What the roll gave White, beyond the mean of all that it could have.
  double white_luck = 0;
  // It opens a later battle of a run. The figures are always those of one battle.
  bool starts_battle = false;
};

PlyReview ReviewPly(Appraiser& appraiser, const Position& position, Step step);

// One player's view of a game: start - mistakes + gifts + luck + unexplained = end.
struct Account {
  double start = 0;
  double mistakes = 0;
  // The opponent's mistakes.
  double gifts = 0;
  double luck = 0;
  // Where search changed its mind from ply to ply, or a game was given up.
  double unexplained = 0;
  double end = 0;
};

// `plies` must not be empty. Of a run it covers the last battle, which decided it.
Account AccountOf(Player player, std::span<const PlyReview> plies, double white_points);

}  // namespace alea
