#pragma once

#include <array>
#include <vector>

#include "alea/core/games/dungeon/tiles.h"

namespace alea::dungeon {

// Leaping and sliding offsets, compiled to look-up tables. An offset must not be zero.
class Pattern {
 public:
  void AddLeap(Offset offset);
  void AddSlide(Offset offset);

  // A slide ends on the first of `blockers` that it meets, which is part of the result.
  TileSet From(Tile from, TileSet blockers) const {
    TileSet reached = leaps_[from];
    for (const Ray* ray : rays_) {
      const TileSet met = ray->beyond[from] & blockers;
      const TileSet hidden = met == 0 ? 0 : ray->beyond[ray->rises ? Lowest(met) : Highest(met)];
      reached |= ray->beyond[from] ^ hidden;
    }
    return reached;
  }

  bool Slides() const { return !rays_.empty(); }

 private:
  struct Ray {
    bool rises = false;
    std::array<TileSet, kTiles> beyond{};
  };

  std::array<TileSet, kTiles> leaps_{};
  // Shared by all patterns, or a short file could ask for a gigabyte of them.
  std::vector<const Ray*> rays_;
};

}  // namespace alea::dungeon
