// Attacks in a room under the rules that roll.

#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using testing::HasSubstr;

TEST(DungeonCombat, TableIsRefused) {
  EXPECT_THAT([] { LoadVariant("pawngeon+table"); }, test::Refuses("cannot be 'table'"));
}

TEST(DungeonRiisfeldt, TheFixedDamageLandsByPoints) {
  const Scenario battle("w w:hero@a1 w:knight@e5,items=sword b:ogre@f7", "riisfeldt");
  EXPECT_EQ(battle.Odds("e5f7"), ":0=5/8* :2=3/8");
}

TEST(DungeonXd6h, BonusesAndArmourAddDiceUpToFive) {
  const auto odds = [](const std::string& attacker, const std::string& defender) {
    return Scenario(fmt::format("w w:hero@a1 w:{} b:{},hp=9/9", attacker, defender), "xd6h")
        .Odds("e5f6");
  };
  EXPECT_EQ(odds("pawn@e5,items=sword", "bat@f6,items=plate-armour"), odds("bishop@e5", "rook@f6"));
  EXPECT_NE(odds("queen@e5,items=sword", "bat@f6"), odds("queen@e5", "bat@f6"));
  EXPECT_EQ(odds("queen@e5,items=sword", "bat@f6"), odds("queen@e5,items=greatsword", "bat@f6"));
}

TEST(DungeonXd6h, AllDeadlyDamageIsOneOutcome) {
  // One die against one: a higher die wins 15 times in 36, an equal one 6, and 1 in 6 deals 0.
  EXPECT_EQ(Scenario("w w:hero@a1 w:pawn@e5 b:bat@f6", "xd6h").Odds("e5f6"), ":0=37/72* :1=35/72");
}

TEST(DungeonWounds, BonusesArmourAndAWornWeaponChangeTheRoll) {
  const std::string room = "w w:hero@a1 b:skeleton@f6,hp=9/9";
  EXPECT_EQ(Scenario(room + " w:pawn@e5", "wounds").Odds("e5f6"), ":0=7/20* :1=3/5 :2=1/20");
  EXPECT_EQ(Scenario(room + ",items=chain-mail w:pawn@e5,items=greatsword", "wounds").Odds("e5f6"),
            ":0=3/10* :1=11/20 :2=3/20");
}

TEST(DungeonWounds, ReachAttacksOverAnAdjacentAllyWithoutMoving) {
  const std::string room = "w w:hero@e6 w:pawn@e5 b:skeleton@e7 b:skeleton@f5 b:skeleton@g5";
  Scenario battle(room, "wounds");
  EXPECT_EQ(battle.After("strike:"), "e5e7");
  EXPECT_EQ(battle.Play("strike:e5e7:1").Things(),
            "w:pawn@e5 w:hero@e6 b:skeleton@f5 b:skeleton@g5");
  EXPECT_EQ(Scenario(room).After("strike:"), "");
}

TEST(DungeonWounds, BowsShootAlongAClearLineWithoutMoving) {
  Scenario battle(
      "10/10/10/10/10/10/10/2x7/10/10 w w:hero@a1,items=longbow b:skeleton@a9 b:skeleton@a10 "
      "b:skeleton@e5 b:skeleton@h1 gold@d1",
      "wounds");
  EXPECT_EQ(battle.After("strike:"), "a1a9");
  EXPECT_THAT(battle.Play("strike:a1a9:1").Things(), HasSubstr("w:hero@a1"));
}

TEST(DungeonWounds, ReloadStopsTheUnitsAttacksForOneTurnOfItsTeam) {
  Scenario battle("w w:hero@a1,items=crossbow w:rook@j1 b:king@a2 b:skeleton@j10", "wounds");
  EXPECT_THAT(battle.Odds("strike:a1a2"), testing::Not(HasSubstr("*")));
  battle.Play("strike:a1a2:0 j10j9");
  EXPECT_FALSE(battle.Can("strike:a1a2") || battle.Can("a1a2"));
  EXPECT_TRUE(battle.Can("a1b1") && battle.Can("j1j9"));
  EXPECT_TRUE(battle.Play("j1j2 j9j10").Can("strike:a1a2"));
}

TEST(DungeonWounds, RiposteWoundsAnAdjacentAttackerWhoRollsAOne) {
  Scenario battle("w w:hero@a1 w:pawn@e5 w:rook@f1 b:bat@f6", "wounds");
  EXPECT_EQ(battle.Odds("e5f6"), ":0=2/5* :0r=1/20 :1=11/20");
  EXPECT_EQ(battle.Odds("f1f6"), ":0=1/4* :1=3/4");
  EXPECT_EQ(battle.Play("e5f6:0r").Things(), "w:hero@a1 w:rook@f1 b:bat@f6");
}

TEST(DungeonWounds, AOneCanHitAndStillDrawTheRiposte) {
  Scenario battle("w w:hero@e5,hp=1,items=greatsword+sword b:bat@f6", "wounds");
  EXPECT_EQ(battle.Odds("e5f6"), ":1=19/20 :1r=1/20");
  EXPECT_EQ(battle.Play("e5f6:1r").position().Judge().result, Result::kBlackWins);
}

TEST(DungeonWounds, AThiefSneaksWhenTheDefenderCouldNotAttackItsTile) {
  const Scenario battle("w w:hero@a1 w:bishop@e5 b:skeleton@f6,hp=9/9 b:pawn@d6,hp=9/9", "wounds");
  EXPECT_EQ(battle.Odds("e5f6"), ":0=3/20* :2=17/20");
  EXPECT_EQ(battle.Odds("e5d6"), ":0=3/20* :1=4/5 :2=1/20");
}

TEST(DungeonWounds, OverkillGoesToTheDearestEnemiesAroundWithNoMoreArmour) {
  Scenario battle(
      "w w:hero@a1 w:queen@e1 b:goblin@e5 b:pawn@d4 b:frog@f6 b:imp@e6 b:rook@d5 b:imp@e7",
      "wounds");
  EXPECT_EQ(battle.Odds("e1e5"), ":0=1/20* :1=4/5 :3=3/20");
  EXPECT_EQ(battle.Play("e1e5:3").Things(), "w:hero@a1 w:queen@e5 b:pawn@d4 b:rook@d5 b:imp@e7");
}

}  // namespace
}  // namespace alea::dungeon
