#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

class DungeonConformance : public testing::TestWithParam<std::string> {};

// Deep rooms, where the hero is laden with gear and the monsters cast.
TEST_P(DungeonConformance, HoldsInRooms) {
  for (const char* room : {"setup.room=battle", "setup.room=boss"}) {
    const auto variant =
        LoadVariant("pawngeon-room+" + GetParam(),
                    {room, "setup.floor=4", "setup.treasures=8", "units.hero.mp=20",
                     "rooms.battle.items=15", "rooms.boss.monsters=12", "rules.max_plies=80"});
    test::ExpectConformance(*variant, 6);
    test::ExpectRunningHashesAreFresh(test::GameOf<BattleGame>(*StartOf(*variant, 1, 0)), 10);
  }
}

TEST_P(DungeonConformance, HoldsInRuns) {
  test::ExpectConformance(*LoadVariant("pawngeon+" + GetParam(), {"rules.max_plies=40"}), 4);
}

INSTANTIATE_TEST_SUITE_P(Every, DungeonConformance,
                         testing::Values("certain", "riisfeldt", "wounds", "xd6h"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace alea::dungeon
