#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "alea/selfplay/match/estimate.h"

namespace alea {

// A match of a tournament. Its games must be independent of the other matches'.
struct Pairing {
  size_t first = 0;
  size_t second = 0;
  double games = 0;
  // Of `first`.
  Share score;
};

// Elo ratings by the model of Bradley and Terry, with player 0 at exactly 0. Each match counts one
// more game, drawn, so that a clean sweep has a finite rating. The matches must join all players.
std::vector<Estimate> FitRatings(std::span<const Pairing> pairings, size_t players);

}  // namespace alea
