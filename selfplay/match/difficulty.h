#pragma once

// Finding the Shecs difficulty that makes a game even. Higher is harder for White.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/selfplay/match/estimate.h"

namespace alea {

inline constexpr const char* kDefaultShecsGame = "shecs+riisfeldt";

// Throws `InputError`, naming `asker`, unless the game has a difficulty.
void RequireDifficulty(const Variant& variant, std::string_view asker);
// `overrides` and one more, which sets the difficulty to three places.
std::vector<std::string> WithDifficulty(std::vector<std::string> overrides, double difficulty);

// Games at one difficulty.
struct Probe {
  double difficulty = 0;
  // White's, in each game.
  std::vector<double> points;
};

struct Calibration {
  Estimate difficulty;
  // False if the target lies beyond the scores of both ends. The difficulty is then the nearer end.
  bool reachable = true;
  std::vector<Probe> probes;
};

// Plays fresh games at a difficulty, and returns White's points in each; nothing if interrupted.
using PlayAtDifficulty =
    std::function<std::optional<std::vector<double>>(double difficulty, uint64_t games)>;

inline constexpr uint64_t kMinCalibrationGames = 100;

// Finds where White scores `target`, in about `games` games: a quarter over the whole range, and
// the rest on both sides of the estimate so far. Nothing if interrupted.
std::optional<Calibration> Calibrate(double target, uint64_t games, const PlayAtDifficulty& play);

// A difficulty that follows a player's results, so that the player scores about a half. Here higher
// is harder for that player, on either side.
struct AdaptiveLevel {
  double difficulty = 0.5;
  int64_t games = 0;

  // The steps shrink as games add up, but never to nothing, since players improve.
  void Update(double points);
};

}  // namespace alea
