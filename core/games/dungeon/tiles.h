#pragma once

// The geometry of a room.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/dice/rng.h"
#include "alea/core/util/wide_bits.h"

namespace alea::dungeon {

inline constexpr int kSide = 10;
inline constexpr int kTiles = kSide * kSide;

// a1 is 0, b1 is 1, and j10 is 99.
using Tile = int;
// A set of tiles, one bit each.
using TileSet = wide::Bits;

inline constexpr TileSet kAllTiles = (TileSet{1} << kTiles) - 1;

struct Offset {
  int dx;
  int dy;
};

// North, east, south, west: the sides of a room, and the steps of a walk.
inline constexpr std::array<Offset, 4> kOrthogonal = {{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};
inline constexpr std::array<Offset, 4> kDiagonal = {{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}}};
constexpr int OppositeSide(int side) { return side ^ 2; }

constexpr int ColumnOf(Tile tile) { return tile % kSide; }
constexpr int RowOf(Tile tile) { return tile / kSide; }
constexpr Tile MakeTile(int column, int row) { return row * kSide + column; }

// The tile inside the door of each side.
inline constexpr std::array<Tile, 4> kDoorTiles = {MakeTile(4, 9), MakeTile(9, 4), MakeTile(4, 0),
                                                   MakeTile(0, 4)};

// Nothing if it lies outside the room.
constexpr std::optional<Tile> Shifted(Tile tile, Offset offset) {
  const int column = ColumnOf(tile) + offset.dx;
  const int row = RowOf(tile) + offset.dy;
  if (column < 0 || column >= kSide || row < 0 || row >= kSide) return std::nullopt;
  return MakeTile(column, row);
}

using wide::Bit;
using wide::Count;
using wide::Has;
using wide::Highest;
using wide::HighHalf;
using wide::Lowest;
using wide::LowHalf;
using Tiles = wide::Places;

extern const std::array<std::array<TileSet, kSide>, kTiles> kWithin;

// The tiles at most `steps` (0 to 9) king steps from `tile`, itself included.
inline TileSet Within(Tile tile, int steps) { return kWithin[tile][steps]; }

// King steps to the nearest tile of `set`; 9 if it is empty.
inline int StepsTo(Tile from, TileSet set) {
  int steps = 0;
  while (steps < kSide - 1 && (Within(from, steps) & set) == 0) ++steps;
  return steps;
}

// By king steps, then the lowest row, then the lowest column. `set` must not be empty.
inline Tile NearestTile(Tile from, TileSet set) {
  return Lowest(Within(from, StepsTo(from, set)) & set);
}

// Uniform. `set` must not be empty.
Tile RandomTile(TileSet set, Rng& rng);

// The tiles of `open` that orthogonal steps through `open` lead to from `start`.
TileSet Connected(Tile start, TileSet open);

// A shortest walk by orthogonal steps through `open`, by breadth-first search. It lists the tiles
// stepped on, so not `from`. Nothing if there is no such walk.
std::optional<std::vector<Tile>> ShortestWalk(Tile from, Tile to, TileSet open);

std::string TileName(Tile tile);
std::optional<Tile> ParseTile(std::string_view name);

}  // namespace alea::dungeon
