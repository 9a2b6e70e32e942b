#pragma once

#include <array>
#include <vector>

#include "alea/core/dungeon/tiles.h"

namespace alea::dungeon {

// Leaping and sliding offsets, compiled to look-up tables. An offset must not be zero.
class Pattern {
 public:
  void AddLeap(Offset offset) {
    for (Tile from = 0; from < kTiles; ++from) {
      if (const std::optional<Tile> to = Shifted(from, offset)) leaps_[from] |= Bit(*to);
    }
  }

  void AddSlide(Offset offset) {
    Ray& ray = rays_.emplace_back();
    ray.rises = MakeTile(offset.dx, offset.dy) > 0;
    for (Tile from = 0; from < kTiles; ++from) {
      for (auto to = Shifted(from, offset); to; to = Shifted(*to, offset)) {
        ray.beyond[from] |= Bit(*to);
      }
    }
  }

  // A slide ends on the first of `blockers` that it meets, which is part of the result.
  TileSet From(Tile from, TileSet blockers) const {
    TileSet reached = leaps_[from];
    for (const Ray& ray : rays_) {
      const TileSet met = ray.beyond[from] & blockers;
      const TileSet hidden = met == 0 ? 0 : ray.beyond[ray.rises ? Lowest(met) : Highest(met)];
      reached |= ray.beyond[from] ^ hidden;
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
  std::vector<Ray> rays_;
};

}  // namespace alea::dungeon
