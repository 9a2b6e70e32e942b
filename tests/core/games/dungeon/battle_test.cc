// Moving, attacking, items and the end of a battle, under `certain`.

#include "alea/core/games/dungeon/evaluators.h"
#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using testing::HasSubstr;

TEST(DungeonMoves, AKnightHasOneHpOneMpAndEightLeapsOverAnything) {
  const Scenario battle("10/10/10/10/3xxx4/3x1x4/3xxx4/10/10/10 w w:hero@a1 w:knight@e5 b:bat@j10");
  EXPECT_EQ(battle.After("e5"), "c4 c6 d3 d7 f3 f7 g4 g6");
  const Unit& knight = battle.state().UnitAt(*ParseTile("e5"));
  EXPECT_EQ(knight.hp, 1);
  EXPECT_EQ(knight.mp, 1);
}

TEST(DungeonMoves, SlidesEndBeforeWallsAndAlliesAndOnItemsAndEnemies) {
  const Scenario battle("10/10/10/4x5/10/10/10/10/10/10 w w:hero@c5 w:rook@e5 b:bat@e3 gold@g5");
  EXPECT_EQ(battle.After("e5"), "d5 e3 e4 e6 f5 g5");
}

TEST(DungeonMoves, DecorationHasNoEffect) {
  const std::string units = " w w:hero@a1 w:rook@e5 b:bat@j10";
  EXPECT_EQ(Scenario("10/10/10/10/oooooooooo/oooooooooo/10/10/10/10" + units).After(""),
            Scenario(std::string(kOpenRoom) + units).After(""));
}

TEST(DungeonMoves, PawnsStepOrthogonallyAndAttackDiagonallyAndNeverPromote) {
  Scenario battle("w w:hero@a1 w:pawn@e9 b:bat@d8 b:bat@f10 b:bat@e8");
  EXPECT_EQ(battle.After("e9"), "d8 d9 e10 f10 f9");
  EXPECT_THAT(battle.Play("e9e10").Things(), HasSubstr("w:pawn@e10"));
}

TEST(DungeonMoves, BatsAndSkeletonsHaveMovesOfTheirOwn) {
  const Scenario battle("b w:hero@a1 b:bat@e5 b:skeleton@i9");
  EXPECT_EQ(battle.After("e5"), "c3 c7 d4 d6 f4 f6 g3 g7");
  EXPECT_EQ(battle.After("i9"), "h9 i10 i8 j9");
}

TEST(DungeonMoves, OffsetsAreTakenAsWritten) {
  const Scenario battle("b w:hero@a1 b:wyvern@e5", "certain",
                        {"units.wyvern={leaps=[[3,-1]], slides=[[-1,2]], weights=1}"});
  EXPECT_EQ(battle.After("e5"), "c9 d7 h4");
}

TEST(DungeonMoves, PassIsLegalOnlyWhenNothingElseIs) {
  Scenario battle("8x1/9x/10/10/10/10/10/10/10/10 b w:hero@a1 b:skeleton@j10");
  EXPECT_EQ(battle.After(""), "pass");
  EXPECT_FALSE(battle.Play("pass").Can("pass"));
}

TEST(DungeonMoves, TheLongestListOfActionsKeepsEveryMove) {
  std::string text = "w b:bat@j10";
  for (int i = 0; i < kMaxTeam; ++i) {
    text += " w:hero@" + TileName(i * 6) + ",items=blink-ring+teleportation-scroll";
  }
  const Scenario battle(text, "certain", {"spells.teleportation.range=9"});
  EXPECT_EQ(battle.position().Actions().size(), kMaxBattleActions);
  EXPECT_EQ(battle.After("a10"), "a9 b10 b8 b9 c9");
}

TEST(DungeonAttacks, TheAttackerMovesInOnlyOnAKill) {
  Scenario battle("w w:hero@a1 w:rook@e1 b:ogre@e5 b:skeleton@j10");
  EXPECT_EQ(battle.Play("e1e5").Things(), "w:hero@a1 w:rook@e1 b:ogre@e5,hp=1/2 b:skeleton@j10");
  EXPECT_EQ(battle.Play("j10j9 e1e5").Things(), "w:hero@a1 w:rook@e5 b:skeleton@j9");
}

TEST(DungeonAttacks, DamageIsOnePlusBonusesLessArmourAndAtLeastOne) {
  const Scenario battle(
      "w w:hero@e5,items=sword+greatsword b:ogre@e6,hp=9/9,items=chain-mail "
      "b:ogre@e4,items=plate-armour+plate-armour");
  EXPECT_EQ(battle.Odds("e5e6"), ":3=1");
  EXPECT_EQ(battle.Odds("e5e4"), ":1=1");
}

TEST(DungeonAttacks, TheSlainDropTheirItemsOnTheNearestFreeTiles) {
  Scenario battle(
      "10/10/10/10/10/10/3x6/10/10/10 w w:hero@a1 w:rook@e9 b:bat@j1 "
      "b:bat@e5,items=sword+death-scroll gold@e4");
  EXPECT_EQ(battle.Play("e9e5").Things(),
            "w:hero@a1 w:rook@e5 b:bat@j1 gold@e4 sword@f4 death-scroll@d5");
}

TEST(DungeonItems, InstantItemsActAndVanishForEitherTeam) {
  Scenario battle(
      "w w:hero@a1,hp=2 b:ogre@j10,hp=1 hp-heart@a2 mp-heart@a3 gold@a4 hp-heart@j9 gold@j8");
  battle.Play("a1a2 j10j9 a2a3 j9j8 a3a4");
  EXPECT_EQ(battle.Things(), "w:hero@a4,hp=3/4,mp=6 b:ogre@j8");
  EXPECT_THAT(battle.position().Text(), HasSubstr("gold=3/3"));
}

TEST(DungeonItems, AUsableItemIsPackedAndWorksOnce) {
  Scenario battle("w w:hero@a1,hp=1 b:skeleton@j10 healing-potion@a2");
  EXPECT_EQ(battle.Play("a1a2 j10j9").Things(),
            "w:hero@a2,hp=1/4,items=healing-potion b:skeleton@j9");
  EXPECT_EQ(battle.Play("use:healing-potion:a2a2 j9j8").Things(), "w:hero@a2,hp=3/4 b:skeleton@j8");
  EXPECT_EQ(battle.After("use:"), "");
}

TEST(DungeonItems, ASkeletonInPegasusBootsMovesAsARook) {
  Scenario battle("b w:hero@a1 b:skeleton@e6 pegasus-boots@e5");
  EXPECT_EQ(battle.Play("e6e5 a1a2").After("e5"), Scenario("b w:hero@a2 b:rook@e5").After("e5"));
  EXPECT_TRUE(battle.Can("e5e10"));
}

TEST(DungeonItems, AnItemPastTheLastSlotIsLost) {
  Scenario battle("w w:hero@a1 w:pawn@e5,items=sword+dagger b:bat@j10 chain-mail@e6");
  EXPECT_EQ(battle.Play("e5e6").Things(), "w:hero@a1 w:pawn@e6,items=sword+dagger b:bat@j10");
}

TEST(DungeonItems, AChestOpensWhenSteppedOn) {
  Scenario battle("w w:hero@a1 b:bat@j10 chest:sword@a2");
  EXPECT_THAT(battle.Play("a1a2").position().Text(),
              testing::EndsWith("gold=3/0 w:hero@a2,items=sword b:bat@j10"));
}

TEST(DungeonItems, TheDevilsRoseHealsOnAKillAndDeepensWounds) {
  Scenario battle("w w:hero@e5,hp=2,items=devils-rose b:ogre@e6 b:skeleton@e7");
  EXPECT_EQ(battle.Play("e5e6").Things(), "w:hero@e6,hp=3/4,mp=5,items=devils-rose b:skeleton@e7");
  EXPECT_EQ(battle.Odds("e7e6"), ":2=1");
}

TEST(DungeonEnd, WhiteWinsWhenNoMonsterIsLeftEvenOnTheLastPly) {
  Scenario battle("w ply=199 w:hero@a1 b:bat@a2");
  EXPECT_EQ(battle.Play("a1a2").position().Judge().result, Result::kWhiteWins);
}

TEST(DungeonEnd, TheHerosDeathIsFinalWhateverAlliesLive) {
  Scenario battle("b w:hero@a1,hp=1 w:queen@j10 b:skeleton@a2");
  EXPECT_STREQ(battle.Play("a2a1").position().Judge().reason, "hero-slain");
  EXPECT_EQ(battle.After(""), "");
}

TEST(DungeonEnd, BlackWinsWhenBothFallTogether) {
  Scenario battle("w w:hero@a1,hp=2,items=fireball-scroll b:bat@a2");
  EXPECT_EQ(battle.Play("use:fireball-scroll:a1a2").Things(), "");
  EXPECT_EQ(battle.position().Judge().result, Result::kBlackWins);
}

TEST(DungeonEnd, OnlyLengthDrawsABattle) {
  Scenario battle("w w:hero@a1 b:skeleton@j10");
  for (int round = 0; round < 50; ++round) battle.Play("a1a2 j10j9 a2a1 j9j10");
  EXPECT_STREQ(battle.position().Judge().reason, "max-plies");
}

TEST(OriginalBot, CountsPointsAndTwentyFiveForEachHpOfTheHero) {
  const Scenario battle(
      "w w:hero@a1,hp=3 w:pawn@a2 w:knight@a3 b:rook@j10 b:ogre@j9,hp=1 sword@e5");
  const Pawngeon evaluator(test::GameOf<BattleGame>(battle.position()));
  EXPECT_EQ(evaluator.Score(battle.state()), 15 + 3 * 25 + 1 + 3 - 5 - 5);
  EXPECT_GT(evaluator.WhiteValue(Scenario("w w:hero@a1,hp=99/99 w:pawn@a2 b:bat@j9").state()),
            evaluator.WhiteValue(Scenario("w w:hero@a1,hp=99/99 b:bat@j9").state()));
}

TEST(OriginalBot, IsTheDefaultForTheMonsters) {
  for (const char* game : {"pawngeon", "pawngeon-room"}) {
    EXPECT_EQ(LoadVariant(game)->DefaultAgent(Player::kBlack), "minimax:depth=2,eval=pawngeon");
  }
}

}  // namespace
}  // namespace alea::dungeon
