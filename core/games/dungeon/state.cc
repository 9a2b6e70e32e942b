#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {
namespace {

uint64_t Fold(TileSet bits, uint64_t salt) {
  return Mix(Mix(LowHalf(bits) + salt) + HighHalf(bits));
}

}  // namespace

// A sum of independent terms, which the processor can work on side by side.
uint64_t State::Hash() const {
  constexpr uint64_t kSalt = 0x9E3779B97F4A7C15;
  uint64_t hash =
      Fold(walls, kSalt * (kTiles + 2 + Index(mover))) + Fold(teams_[0], kSalt * (kTiles + 1));
  for (const Tile tile : Tiles(Units())) {
    hash += Fold(std::bit_cast<TileSet>(UnitAt(tile)), kSalt * (tile + 1));
  }
  for (const Tile tile : Tiles(items_)) hash += Mix(kSalt * (tile + 1) + ItemAt(tile));
  return hash;
}

}  // namespace alea::dungeon
