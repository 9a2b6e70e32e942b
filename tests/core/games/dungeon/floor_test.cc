#include "alea/core/games/dungeon/floor.h"

#include <cstdlib>
#include <map>
#include <set>

#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

// Through doors that lead to a true neighbour and back, and never on from the secret room.
int ReachableRooms(const Floor& floor) {
  std::vector<int> queue = {0};
  for (size_t next = 0; next < queue.size(); ++next) {
    const Floor::Place& place = floor.places()[queue[next]];
    for (int side = 0; side < 4 && place.type != RoomType::kSecret; ++side) {
      if (!place.doors[side] || std::ranges::count(queue, *place.doors[side]) > 0) continue;
      const Floor::Place& behind = floor.places()[*place.doors[side]];
      if (behind.doors[OppositeSide(side)] == queue[next] &&
          behind.position.dx == place.position.dx + kOrthogonal[side].dx &&
          behind.position.dy == place.position.dy + kOrthogonal[side].dy) {
        queue.push_back(*place.doors[side]);
      }
    }
  }
  return static_cast<int>(queue.size());
}

// A flood fill that shares no code with the generator's checks.
TileSet ReachableTiles(Tile start, TileSet walls) {
  std::vector<Tile> queue = {start};
  TileSet reached = Bit(start) & ~walls;
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const Offset step : kOrthogonal) {
      const std::optional<Tile> tile = Shifted(queue[next], step);
      if (!tile || Has(reached | walls, *tile)) continue;
      reached |= Bit(*tile);
      queue.push_back(*tile);
    }
  }
  return reached;
}

void ExpectSoundRoom(const Rules& rules, const Floor& floor, int index) {
  const Floor::Place& place = floor.places()[index];
  const Room room = floor.Generate(rules, index);
  TileSet needed = room.state.Units() | room.state.Items();
  for (int side = 0; side < 4; ++side) needed |= place.doors[side] ? Bit(kDoorTiles[side]) : 0;
  EXPECT_EQ(Count(needed & ~ReachableTiles(kDoorTiles[place.entry], room.state.walls)), 0);
  int bosses = 0;
  for (const Tile tile : Tiles(room.state.Units())) {
    const UnitKind& kind = rules.units[room.state.UnitAt(tile).kind];
    EXPECT_GT(kind.weights.At(floor.number()), 0);
    bosses += kind.rank == Rank::kBoss ? 1 : 0;
  }
  EXPECT_EQ(bosses, place.type == RoomType::kBoss ? 1 : 0);
  EXPECT_EQ(room.state.Units() != 0, HasMonsters(place.type));
  EXPECT_EQ(!room.wares.empty() && !room.recruits.empty(), place.type == RoomType::kTavern);
  EXPECT_EQ(room.deal.has_value(), place.type == RoomType::kSpirit);
  EXPECT_TRUE(place.type != RoomType::kStart || room.state.Filled() == 0);
  EXPECT_TRUE(place.type != RoomType::kBonus || room.state.Chests() != 0);
}

void ExpectSoundFloor(const Rules& rules, const Floor& floor) {
  std::map<RoomType, int> counts;
  std::set<std::pair<int, int>> positions;
  for (int index = 0; index < std::ssize(floor.places()); ++index) {
    const Floor::Place& place = floor.places()[index];
    ++counts[place.type];
    positions.emplace(place.position.dx, place.position.dy);
    ExpectSoundRoom(rules, floor, index);
  }
  EXPECT_EQ(std::ssize(positions), rules.rooms);
  EXPECT_EQ(ReachableRooms(floor), rules.rooms);
  EXPECT_EQ(floor.places().front().type, RoomType::kStart);
  EXPECT_EQ(floor.places().back().type, RoomType::kBoss);
  EXPECT_EQ(counts[RoomType::kBattle], rules.rooms - 5);
  EXPECT_EQ(counts[RoomType::kTavern] + counts[RoomType::kSpirit], 1);
  EXPECT_EQ(counts[RoomType::kBonus], 1);
  EXPECT_EQ(counts[RoomType::kSecret], 1);
}

TEST(DungeonFloors, TenThousandHaveTheRightRoomsAndEverythingCanBeReached) {
  const auto variant = LoadVariant("pawngeon");
  const Rules& rules = RulesOf(*variant);
  ASSERT_EQ(rules.rooms, 9);
  for (int seed = 0; seed < 10'000; ++seed) {
    ExpectSoundFloor(rules, Floor(rules, seed, seed % 5 + 1));
    ASSERT_FALSE(HasFailure()) << "seed " << seed;
  }
}

TEST(DungeonFloors, EachRoomIsPlacedBesideTheLastUnlessThatIsHemmedIn) {
  const auto variant = LoadVariant("pawngeon", {"run.rooms=32"});
  const Rules& rules = RulesOf(*variant);
  int detours = 0;
  std::array<double, 4> first_sides{};
  for (int seed = 0; seed < 400; ++seed) {
    const Floor floor(rules, seed, 1);
    ExpectSoundFloor(rules, floor);
    const std::vector<Floor::Place>& places = floor.places();
    ++first_sides[places[1].entry];
    for (int room = 1; room < rules.rooms; ++room) {
      const Floor::Place& last = places[room - 1];
      if (places[room].doors[places[room].entry] == room - 1 || last.type == RoomType::kSecret)
        continue;
      ++detours;
      EXPECT_EQ(std::count_if(places.begin(), places.begin() + room,
                              [&](const Floor::Place& other) {
                                return std::abs(other.position.dx - last.position.dx) +
                                           std::abs(other.position.dy - last.position.dy) ==
                                       1;
                              }),
                4);
    }
  }
  EXPECT_GT(detours, 0);
  EXPECT_TRUE(test::FitsDistribution(first_sides, std::array{1.0, 1.0, 1.0, 1.0}));
}

TEST(DungeonFloors, TheSecretDoorShowsOnceItsNeighbourIsCleared) {
  const auto variant = LoadVariant("pawngeon");
  const Floor floor(RulesOf(*variant), 1, 1);
  const auto secret = std::ranges::find(floor.places(), RoomType::kSecret, &Floor::Place::type);
  const auto index = static_cast<int>(secret - floor.places().begin());
  const int neighbour = *secret->doors[secret->entry];
  EXPECT_FALSE(floor.Shows(index, ~RoomBit(neighbour)));
  EXPECT_TRUE(floor.Shows(index, RoomBit(neighbour)));
  EXPECT_EQ(
      floor.Generate(RulesOf(*variant), neighbour).state.doors >> OppositeSide(secret->entry) & 1,
      0);
}

TEST(DungeonRooms, HoldMoreMonstersPointsOnEachFloorAndEndInTheFinalBoss) {
  const auto variant = LoadVariant("pawngeon");
  const Rules& rules = RulesOf(*variant);
  Rng rng(1);
  std::vector<int> points(rules.floors);
  for (int draw = 0; draw < 200 * rules.floors; ++draw) {
    const State room =
        GenerateRoom(rules, RoomType::kBattle, draw % rules.floors + 1, 0, rng).state;
    for (const Tile tile : Tiles(room.Units())) {
      points[draw % rules.floors] += rules.units[room.UnitAt(tile).kind].points;
    }
  }
  EXPECT_TRUE(std::ranges::is_sorted(points));
  EXPECT_THAT(
      StartOf(*LoadVariant("pawngeon-room", {"setup.floor=5", "setup.room=boss"}), 1, 0)->Text(),
      testing::HasSubstr("b:dragon@"));
}

TEST(Walking, FindsAShortestWayAroundWallsOrNone) {
  TileSet walls = 0;
  for (int row = 0; row < kSide - 1; ++row) walls |= Bit(MakeTile(1, row));
  const std::vector<Tile> walk = ShortestWalk(0, 2, ~walls).value();
  EXPECT_EQ(walk.size(), 9U + 2 + 9);
  Tile here = 0;
  for (const Tile step : walk) {
    EXPECT_EQ(std::abs(ColumnOf(step) - ColumnOf(here)) + std::abs(RowOf(step) - RowOf(here)), 1);
    EXPECT_FALSE(Has(walls, step));
    here = step;
  }
  EXPECT_EQ(here, 2);
  EXPECT_FALSE(ShortestWalk(0, 2, ~(walls | Bit(MakeTile(1, 9)))));
}

}  // namespace
}  // namespace alea::dungeon
