#include "alea/core/games/dungeon/room.h"

#include <utility>

namespace alea::dungeon {
namespace {

// `count` indices into `kinds`, drawn with replacement. None if no kind has any weight.
template <typename Kind, typename WeightOf>
std::vector<uint8_t> Draw(const std::vector<Kind>& kinds, int count, Rng& rng, WeightOf weight_of) {
  std::vector<uint8_t> drawn;
  if (count == 0) return drawn;
  int total = 0;
  for (const Kind& kind : kinds) total += weight_of(kind);
  while (total > 0 && std::ssize(drawn) < count) {
    uint8_t index = 0;
    auto roll = static_cast<int>(rng.Below(total));
    while ((roll -= weight_of(kinds[index])) >= 0) ++index;
    drawn.push_back(index);
  }
  return drawn;
}

class RoomGenerator {
 public:
  RoomGenerator(const Rules& rules, RoomType type, int floor, int entry, Rng& rng)
      : rules_(rules),
        recipe_(rules.RecipeOf(type)),
        floor_(floor),
        door_(kDoorTiles[entry]),
        rng_(rng) {
    state_.room = type;
  }

  // The order of the draws is part of what a stored seed means.
  Room Generate() {
    if (HasMonsters(state_.room)) {
      AddWalls();
      AddMonsters(Rank::kBoss, state_.room == RoomType::kBoss ? 1 : 0);
      AddMonsters(Rank::kCommon, Amount(recipe_.monsters));
    }
    AddItems(DrawCommonItems(Amount(recipe_.items)), false);
    AddItems(DrawTreasures(rules_, floor_, Amount(recipe_.chests), rng_), true);
    for (int left = Amount(recipe_.decoration); left > 0; --left) {
      state_.decoration |= Bit(RandomTile(kAllTiles & ~state_.walls, rng_));
    }
    Room room{.state = state_, .loot = DrawCommonItems(Amount(recipe_.loot))};
    for (const ItemId item : DrawTreasures(rules_, floor_, Amount(recipe_.treasures), rng_)) {
      room.loot.push_back(item);
    }
    room.gold = Amount(recipe_.gold);
    AddOffers(room);
    return room;
  }

 private:
  int Amount(const ByFloor<Range>& amounts) {
    const Range range = amounts.At(floor_);
    return range.min + static_cast<int>(rng_.Below(range.max - range.min + 1));
  }

  std::vector<ItemId> DrawCommonItems(int count) {
    return Draw(rules_.items, count, rng_,
                [&](const ItemKind& item) { return item.weights.At(floor_); });
  }

  void AddWalls() {
    const auto weight_of = [&](const Layout& layout) { return layout.weights.At(floor_); };
    for (const uint8_t layout : Draw(rules_.layouts, 1, rng_, weight_of)) {
      state_.walls = Turned(rules_.layouts[layout].walls, static_cast<int>(rng_.Below(8)));
    }
  }

  void AddMonsters(Rank rank, int count) {
    const auto weight_of = [&](const UnitKind& kind) {
      return kind.rank == rank ? kind.weights.At(floor_) : 0;
    };
    for (const KindId kind : Draw(rules_.units, count, rng_, weight_of)) {
      state_.PutUnit(RandomTile(state_.Free() & ~Within(door_, kSafeSteps), rng_), Player::kBlack,
                     NewUnit(rules_, kind));
    }
  }

  void AddItems(const std::vector<ItemId>& items, bool in_chests) {
    for (const ItemId item : items) {
      state_.PutItem(RandomTile(state_.Free() & ~Within(door_, 1), rng_), item, in_chests);
    }
  }

  void AddOffers(Room& room) {
    room.wares = Draw(rules_.items, Amount(recipe_.wares), rng_, [&](const ItemKind& item) {
      if (item.price == 0) return 0;
      const bool only_for_sale =
          item.weights.values.empty() && item.treasure_weights.values.empty() && item.deal == 0;
      return only_for_sale ? 1 : item.weights.At(floor_) + item.treasure_weights.At(floor_);
    });
    room.recruits = Draw(rules_.units, Amount(recipe_.recruits), rng_,
                         [](const UnitKind& kind) { return kind.price > 0 ? 1 : 0; });
    for (const ItemId item : Draw(rules_.items, state_.room == RoomType::kSpirit ? 1 : 0, rng_,
                                  [](const ItemKind& kind) { return kind.deal > 0 ? 1 : 0; })) {
      room.deal = item;
    }
  }

  const Rules& rules_;
  const RoomRecipe& recipe_;
  const int floor_;
  const Tile door_;
  Rng& rng_;
  State state_;
};

}  // namespace

TileSet Turned(TileSet tiles, int symmetry) {
  TileSet turned = 0;
  for (const Tile tile : Tiles(tiles)) {
    int column = (symmetry & 1) != 0 ? kSide - 1 - ColumnOf(tile) : ColumnOf(tile);
    int row = (symmetry & 2) != 0 ? kSide - 1 - RowOf(tile) : RowOf(tile);
    if ((symmetry & 4) != 0) std::swap(column, row);
    turned |= Bit(MakeTile(column, row));
  }
  return turned;
}

Room GenerateRoom(const Rules& rules, RoomType type, int floor, int entry, Rng& rng) {
  return RoomGenerator(rules, type, floor, entry, rng).Generate();
}

std::vector<ItemId> DrawTreasures(const Rules& rules, int floor, int count, Rng& rng) {
  return Draw(rules.items, count, rng,
              [&](const ItemKind& item) { return item.treasure_weights.At(floor); });
}

}  // namespace alea::dungeon
