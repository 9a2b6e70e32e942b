#pragma once

// The Shecs difficulty. Higher is harder for White.

#include <cstdint>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"

namespace alea {

inline constexpr const char* kDefaultShecsGame = "shecs+riisfeldt";

// Throws `InputError`, naming `asker`, unless the game has a difficulty.
void RequireDifficulty(const Variant& variant, std::string_view asker);
// `overrides` and one more, which sets the difficulty to three places.
std::vector<std::string> WithDifficulty(std::vector<std::string> overrides, double difficulty);

// A difficulty that follows a player's results, so that the player scores about a half. Here higher
// is harder for that player, on either side.
struct AdaptiveLevel {
  double difficulty = 0.5;
  int64_t games = 0;

  // The steps shrink as games add up, but never to nothing, since players improve.
  void Update(double points);
};

}  // namespace alea
