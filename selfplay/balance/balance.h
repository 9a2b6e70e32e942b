#pragma once

// The search for the smallest change of some keys that brings some figures to their targets. It
// plays in rounds, and after each it fits a surface to all games so far and moves to its answer.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "alea/selfplay/balance/surface.h"

namespace alea {

inline constexpr int kBalanceRounds = 7;

struct Aim {
  double value = 0.5;
  // A figure this near has met it.
  double tolerance = 0.03;
  bool is_share = true;
  // For messages.
  std::string name;
};

struct Probe {
  int round = 0;
  Levels levels;
  uint64_t games = 0;
  // One for each aim.
  std::vector<SampleMean> readings;
};

struct Balancing {
  std::vector<Dimension> dimensions;
  std::vector<Aim> aims;
  // Over all rounds.
  uint64_t games = 0;
  uint64_t seed = 0;
  // Plays a probe's games, and fills in its readings. False if interrupted.
  std::function<bool(Probe& probe)> play;
  // Optional: lets the agents learn the rules around which a round will play. False if interrupted.
  std::function<bool(int round, const Levels& centre)> adapt;
  // Optional: false for a setting whose rules cannot be played.
  std::function<bool(const Levels&)> allows;
};

struct Balance {
  // The answer, or the nearest that the keys come to one.
  Levels levels;
  // False if the games show that even it misses an aim.
  bool reachable = true;
  // For each key, with the others held, the first and the last level around the answer that the
  // games do not rule out.
  std::vector<std::pair<int, int>> intervals;
  // One for each aim. They refer to the `Balancing`'s dimensions.
  std::vector<Surface> surfaces;
  std::vector<Probe> probes;
};

// Both give nothing if interrupted, and throw `InputError` if no probe gives some aim's figure.
std::optional<Balance> FindBalance(const Balancing& balancing);
// One round, in which each probe moves a few of many keys from their origins. Returns how much each
// key, from one end to the other, changes the first aim's figure.
std::optional<std::vector<Estimate>> SurveyKeys(const Balancing& balancing);

// The levels nearest to the origins, or the middle for a key that has none.
Levels OriginOf(std::span<const Dimension> dimensions);
// What a key does to a figure from one end to the other, with the rest at `levels`. The ends of
// names are those with the least figure and the most.
Estimate EffectOf(const Surface& surface, std::span<const Dimension> dimensions, Levels levels,
                  size_t key);

}  // namespace alea
