#pragma once

#include <vector>

#include "alea/core/game/encoding.h"

namespace alea {

// Where a game's features, or its slots, lie for a convolution.
struct Places {
  // Both are at least 1.
  int planes = 1;
  int globals = 1;
  // For each: plane * cells + cell on the grid, or else planes * cells + its number as a global.
  std::vector<int> indices;
};

// Cells are numbered row by row.
struct Grid {
  int rows = 1;
  int columns = 1;
  Places features;
  Places slots;
};

Grid GridOf(const Encoding& encoding);

}  // namespace alea
