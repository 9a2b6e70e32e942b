#pragma once

// Figures that need only a summary of each game.

#include <span>
#include <string>
#include <vector>

#include "alea/selfplay/match/luck.h"
#include "alea/selfplay/study/findings.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Repeats of a start tell its share of the variance from the rest.
inline constexpr int kGamesPerStart = 4;

struct GameSummary {
  // White's.
  double points = 0;
  double luck = 0;
  int plies = 0;
  std::string reason;
  bool searched = false;
  bool comeback = false;

  static GameSummary Of(const v1::Game& game);
};

struct StartSummary {
  std::string start;
  // `kGamesPerStart` of them.
  std::vector<GameSummary> games;
};

Adjustment WhiteScoreOf(std::span<const StartSummary> starts, double design_effect);

// White's score, draws, length, comebacks, and the shares of the variance. Without `refereed`,
// nothing is said of the dice.
std::vector<Figure> ResultFigures(std::span<const StartSummary> starts, bool refereed,
                                  double design_effect = 1);

// At most `most` different starts, those furthest from even first. None if there is only one.
std::vector<std::string> SuspectStarts(std::span<const StartSummary> starts, size_t most);

}  // namespace alea
