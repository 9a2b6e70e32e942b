#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

// The features and the policy's keys, each sorted, of a duel beside an item.
auto DuelInputs(const Variant& variant, char mover, const std::array<Tile, 3>& tiles) {
  const auto position =
      variant.Parse(fmt::format("{} {} w:hero@{},items=sword b:bat@{} hp-heart@{}", kOpenRoom,
                                mover, TileName(tiles[0]), TileName(tiles[1]), TileName(tiles[2])));
  LeafBatch leaf;
  position->Encode(leaf);
  std::vector<std::pair<int, int>> keys;
  keys.reserve(leaf.keys.size());
  for (const PolicyKey key : leaf.keys) keys.emplace_back(key.slot, key.action_class);
  // The others name tiles.
  std::erase_if(leaf.features,
                [&](int feature) { return feature >= variant.encoding().lean_features; });
  std::ranges::sort(leaf.features);
  std::ranges::sort(keys);
  return std::pair(leaf.features, keys);
}

TEST(BattleEncoder, SeesTheSameInEveryCornerButTellsTheTeamsApart) {
  const auto variant = LoadVariant("pawngeon-room");
  Rng rng(1);
  for (int i = 0; i < 200; ++i) {
    std::array<Tile, 3> tiles{};
    TileSet free = kAllTiles;
    for (Tile& tile : tiles) free &= ~Bit(tile = RandomTile(free, rng));
    const char mover = i % 2 == 0 ? 'w' : 'b';
    const auto inputs = DuelInputs(*variant, mover, tiles);
    EXPECT_NE(DuelInputs(*variant, i % 2 == 0 ? 'b' : 'w', tiles).first, inputs.first);
    for (const bool sideways : {true, false, true}) {
      for (Tile& tile : tiles) {
        tile = sideways ? MakeTile(kSide - 1 - ColumnOf(tile), RowOf(tile))
                        : MakeTile(ColumnOf(tile), kSide - 1 - RowOf(tile));
      }
      ASSERT_EQ(DuelInputs(*variant, mover, tiles), inputs) << i;
    }
  }
}

}  // namespace
}  // namespace alea::dungeon
