#include "alea/core/games/dungeon/tiles.h"

#include <algorithm>

#include "alea/core/util/text.h"

namespace alea::dungeon {
namespace {

constexpr TileSet Square(Tile centre, int steps) {
  const int first = std::max(ColumnOf(centre) - steps, 0);
  const int last = std::min(ColumnOf(centre) + steps, kSide - 1);
  const TileSet strip = Bit(last + 1) - Bit(first);
  TileSet square = 0;
  for (int row = 0; row < kSide; ++row) {
    if (row >= RowOf(centre) - steps && row <= RowOf(centre) + steps) {
      square |= strip << (row * kSide);
    }
  }
  return square;
}

constexpr TileSet Column(int column) {
  TileSet tiles = 0;
  for (int row = 0; row < kSide; ++row) tiles |= Bit(MakeTile(column, row));
  return tiles;
}

// `set` and its orthogonal neighbours.
TileSet Spread(TileSet set) {
  constexpr TileSet kWest = Column(0);
  constexpr TileSet kEast = Column(kSide - 1);
  return (set | set << kSide | set >> kSide | (set & ~kEast) << 1 | (set & ~kWest) >> 1) &
         kAllTiles;
}

}  // namespace

constinit const std::array<std::array<TileSet, kSide>, kTiles> kWithin = [] {
  std::array<std::array<TileSet, kSide>, kTiles> within{};
  for (Tile tile = 0; tile < kTiles; ++tile) {
    for (int steps = 0; steps < kSide; ++steps) within[tile][steps] = Square(tile, steps);
  }
  return within;
}();

Tile RandomTile(TileSet set, Rng& rng) {
  for (uint64_t skipped = rng.Below(Count(set)); skipped > 0; --skipped) set &= set - 1;
  return Lowest(set);
}

TileSet Connected(Tile start, TileSet open) {
  TileSet reached = Bit(start) & open;
  for (TileSet before = 0; reached != before; reached = Spread(reached) & open) before = reached;
  return reached;
}

std::optional<std::vector<Tile>> ShortestWalk(Tile from, Tile to, TileSet open) {
  // Layer i holds the tiles that i steps can reach.
  std::vector<TileSet> layers = {Bit(from)};
  while (!Has(layers.back(), to)) {
    const TileSet next = layers.back() | (Spread(layers.back()) & open);
    if (next == layers.back()) return std::nullopt;
    layers.push_back(next);
  }
  std::vector<Tile> walk(layers.size() - 1);
  for (size_t step = walk.size(); step-- > 0;) {
    walk[step] = to;
    to = Lowest(Spread(Bit(to)) & layers[step]);
  }
  return walk;
}

std::string TileName(Tile tile) {
  return static_cast<char>('a' + ColumnOf(tile)) + std::to_string(RowOf(tile) + 1);
}

std::optional<Tile> ParseTile(std::string_view name) {
  if (name.size() < 2 || name[0] < 'a' || name[0] >= 'a' + kSide) return std::nullopt;
  const std::optional<int> row = ParseNumber<int>(name.substr(1));
  if (!row || *row < 1 || *row > kSide) return std::nullopt;
  return MakeTile(name[0] - 'a', *row - 1);
}

}  // namespace alea::dungeon
