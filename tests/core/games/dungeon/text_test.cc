// Positions as text, and drawings.

#include <set>

#include "alea/core/games/dungeon/palette.h"
#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using test::Refuses;
using testing::HasSubstr;

constexpr std::string_view kFull =
    "10/10/2o7/10/3xx5/10/10/10/10/9x w ply=12 room=boss doors=ns gold=7/3 "
    "w:hero@e1,hp=3/5,mp=2,items=sword+healing-potion w:knight@f2,copy b:lich@e9 "
    "hp-heart@a1 chest:pegasus-boots@c8";

TEST(DungeonText, EveryFieldRoundTrips) { EXPECT_EQ(Scenario(kFull).position().Text(), kFull); }

TEST(DungeonText, ActionCodesStayAsRecordsStoreThem) {
  EXPECT_EQ(Action(Verb::kMove, 4, 14).Code(), 4U + 14 * 128);
  EXPECT_EQ(Action(Verb::kUse, 99, 99, 249).Code(), 99U + 99 * 128 + 4 * 16384 + 249 * 131072);
}

TEST(DungeonText, ABadBattleIsRefusedWithItsCause) {
  const auto variant = LoadVariant("pawngeon-room");
  EXPECT_THAT([&] { variant->Parse("8/8/8/8/8/8/8/K6k w - -"); }, Refuses("ten rows"));
  EXPECT_THAT([&] { variant->Parse("9/10/10/10/10/10/10/10/10/10 w"); }, Refuses("row 10"));
  EXPECT_THAT([&] { variant->Parse("10/10/10/10/10/10/10/10/10/10x w"); }, Refuses("row 1 "));
  std::string crowd;
  for (Tile tile = 0; tile <= kMaxTeam; ++tile) crowd += " b:bat@" + TileName(tile);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"w:heor@a1", "the nearest is 'hero'"},
      {"w:hero@k1", "not a tile"},
      {"w:hero@a1 sword@a1", "already holds"},
      {"b:hero@a1", "heroes are White's"},
      {"w:hero@a1,hp=9", "from 1 to 4"},
      {"w:hero@a1,items=gold", "no slot for 'gold'"},
      {"w:hero@a1,reloading", "under wounds"},
      {"ply=201", "from 0 to 200"},
      {"ply=1 ply=2", "twice"},
      {"seed=1", "--game pawngeon"},
      {crowd, "at most 16"}};
  for (const auto& [words, problem] : cases) {
    EXPECT_THAT([&] { variant->Parse(fmt::format("{} w {}", kOpenRoom, words)); },
                Refuses(problem));
  }
}

TEST(DungeonText, ABadRunIsRefusedWithItsCause) {
  const auto variant = LoadVariant("pawngeon");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "--game pawngeon-room"},
      {"seed=1 floor=6 at=8 cleared=0", "from 1 to 5"},
      {"seed=1 floor=1 at=0 cleared=0", "not an uncleared boss room"},
      {"seed=1 floor=1 at=8 cleared=0", "the way to room 8"},
      {"seed=1 floor=1 at=8 cleared=0,1,2,3,4,5,6,7 killer=bat", "last hero is slain"}};
  for (const auto& [words, problem] : cases) {
    const std::string text = fmt::format("{} w room=boss w:hero@a1 b:lich@j9 {}", kOpenRoom, words);
    EXPECT_THAT([&] { variant->Parse(text); }, Refuses(problem));
  }
}

TEST(DungeonDrawing, IsPlainWithoutColour) {
  EXPECT_EQ(Scenario(kFull).position().Draw(false), R"(   +------------] [---------------+
10 | .  .  .  .  .  .  .  .  .  . |
 9 | .  .  .  .  l2 .  .  .  .  . |
 8 | .  .  =  .  .  .  .  .  .  . |
 7 | .  .  .  .  .  .  .  .  .  . |
 6 | .  .  . ###### .  .  .  .  . |
 5 | .  .  .  .  .  .  .  .  .  . |
 4 | .  .  .  .  .  .  .  .  .  . |
 3 | .  .  .  .  .  .  .  .  .  . |
 2 | .  .  .  .  .  N  .  .  .  . |
 1 | +  .  .  .  @3 .  .  .  . ###|
   +------------] [---------------+
     a  b  c  d  e  f  g  h  i  j
boss room, ply 12, 7 gold
@ e1  hero  HP 3/5  MP 2  attack +1
      sword, healing-potion
      spark: 1 MP, range 2, 1 damage
N f2  knight (copy)  HP 1/1  MP 1
l e9  lich  HP 2/2  MP 2
      brood: 2 MP, range 1
+ a1  hp-heart
= c8  pegasus-boots in a chest
)");
}

TEST(DungeonDrawing, UsesRedBlueGreenAndOrange) {
  const std::string picture = Scenario(kFull).position().Draw(true);
  for (const char* part : {"38;5;196mHP 3/5", "38;5;196m1 damage", "38;5;33mMP 2",
                           "38;5;40mrange 2", "38;5;208m7 gold", "38;5;208msword"}) {
    EXPECT_THAT(picture, HasSubstr(part));
  }
}

TEST(DungeonDrawing, GivesEachTypeOfRoomItsOwnGround) {
  std::set<std::string> grounds;
  for (size_t type = 0; type < kRoomNames.size(); ++type) {
    grounds.insert(Palette(true).OnGround(static_cast<RoomType>(type), ""));
  }
  EXPECT_EQ(grounds.size(), kRoomNames.size());
}

// It also pins what a stored seed means.
TEST(DungeonDrawing, ARunShowsItsFloorMap) {
  EXPECT_THAT(StartOf(*LoadVariant("pawngeon"), 1, 0)->Draw(false),
              testing::StartsWith(R"(floor 1 of 5: >here< [cleared] (unvisited)
>battle<==[start ]
   ||
(bonus )==(battle)==(battle)==(tavern)==(battle)==( boss )
)"));
}

}  // namespace
}  // namespace alea::dungeon
