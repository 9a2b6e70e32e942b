#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using testing::HasSubstr;

TEST(Corruption, TakesAMonsterForFiveMpAtRangeTwoThroughWalls) {
  const std::string room = "10/10/10/10/3xxx4/10/10/10/10/10 w b:bat@g7 b:bat@e8 w:hero@e5";
  EXPECT_EQ(Scenario(room + ",mp=4,items=ring-of-corruption").After("cast:corruption:"), "");
  Scenario battle(room + ",mp=5,items=ring-of-corruption");
  EXPECT_EQ(battle.After("cast:corruption:"), "e5g7");
  EXPECT_EQ(battle.Odds("cast:corruption:e5g7"), "=1");
  EXPECT_EQ(battle.Play("cast:corruption:e5g7").Things(),
            "w:hero@e5,mp=0,items=ring-of-corruption w:bat@g7 b:bat@e8");
}

TEST(Corruption, TakesAnAllyForTheMonstersAtTheSameCostAndRange) {
  Scenario battle("b w:hero@e6 w:queen@g7,items=sword w:rook@e8 b:witch@e5");
  EXPECT_EQ(battle.After("cast:corruption:"), "e5g7");
  EXPECT_EQ(battle.Play("cast:corruption:e5g7").Things(),
            "w:hero@e6 w:rook@e8 b:witch@e5,mp=0 b:queen@g7,items=sword");
}

TEST(Spells, HeroesAndBossesAreImmuneToCorruptionAndDeath) {
  const std::string units =
      " w:hero@e5,mp=9,items=ring-of-corruption+crown-of-death b:troll@e6 "
      "b:witch@e4,items=crown-of-death";
  EXPECT_EQ(Scenario("w" + units).After("cast:corruption:"), "e5e4");
  EXPECT_EQ(Scenario("w" + units).After("cast:death:"), "e5e4");
  EXPECT_EQ(Scenario("b" + units).After("cast:"), "");
}

TEST(Death, ComesWithTheCrownAndSlaysAtAnyHp) {
  EXPECT_EQ(Scenario("w w:hero@e5 b:ogre@e8").After("cast:death:"), "");
  Scenario battle(
      "w w:hero@e5,items=crown-of-death b:ogre@e8,hp=99/99,items=plate-armour b:bat@e9");
  EXPECT_EQ(battle.After("cast:death:"), "e5e8");
  EXPECT_EQ(battle.Play("cast:death:e5e8").Things(),
            "w:hero@e5,mp=1,items=crown-of-death b:bat@e9 plate-armour@e8");
}

// What the hero pays for Death, when it costs `cost` and the hero wears `items`.
int Paid(int cost, const std::string& items) {
  Scenario battle("w b:bat@e6 b:bat@j10 w:hero@e5,mp=9,items=" + items, "certain",
                  {fmt::format("spells.death.cost={}", cost)});
  return 9 - battle.Play("cast:death:e5e6").state().UnitAt(*ParseTile("e5")).mp;
}

TEST(Discount, DifferentItemsLowerTheCostToZeroAndNoFurther) {
  EXPECT_EQ(Paid(3, "crown-of-death"), 3);
  EXPECT_EQ(Paid(3, "crown-of-death+bone-ring"), 2);
  EXPECT_EQ(Paid(3, "crown-of-death+bone-ring+reapers-amulet"), 1);
  EXPECT_EQ(Paid(1, "crown-of-death+bone-ring"), 0);
  EXPECT_EQ(Paid(1, "crown-of-death+bone-ring+reapers-amulet"), 0);
}

TEST(Discount, TwoOfOneItemOrAScrollOrAnotherSpellsItemDoNot) {
  EXPECT_EQ(Paid(3, "crown-of-death+crown-of-death"), 3);
  EXPECT_EQ(Paid(3, "crown-of-death+bone-ring+crown-of-death"), 2);
  EXPECT_EQ(Paid(3, "crown-of-death+death-scroll+storm-ring"), 3);
}

TEST(Duplication, CopiesTheCasterWithItsInventoryAfterTheCostIsPaid) {
  Scenario battle("w w:hero@e5,hp=3,mp=5,items=mirror-amulet+sword+mana-potion b:bat@j10");
  EXPECT_EQ(battle.Play("cast:duplication:e5e5").Things(),
            "w:hero@d4,hp=3/4,mp=1,items=mirror-amulet+sword+mana-potion,copy "
            "w:hero@e5,hp=3/4,mp=1,items=mirror-amulet+sword+mana-potion b:bat@j10");
}

TEST(Duplication, SpendsTheScrollFirst) {
  Scenario battle("w w:hero@a1,items=duplication-scroll b:bat@j10");
  EXPECT_EQ(battle.Play("use:duplication-scroll:a1a1").Things(),
            "w:hero@a1 w:hero@b1,copy b:bat@j10");
}

TEST(Duplication, CopiesAnEnemyTooAndTheCopyDropsNothing) {
  Scenario battle("w w:hero@a1,items=duplication-scroll b:bat@c3,items=sword b:skeleton@j10");
  EXPECT_THAT(battle.Play("use:duplication-scroll:a1c3").Things(),
              HasSubstr("b:bat@b2,items=sword,copy"));
  EXPECT_EQ(battle.Play("j10j9 a1b2").Things(),
            "w:hero@b2,mp=5 b:bat@c3,items=sword b:skeleton@j9");
}

TEST(Duplication, AHerosCopyIsAHero) {
  Scenario battle("b w:hero@a1,hp=1 w:hero@j10,copy b:skeleton@a2");
  EXPECT_FALSE(battle.Play("a2a1").position().Judge().IsOver());
}

TEST(Spells, NoneTakesATeamPastSixteen) {
  std::string text = "w b:bat@e6 w:hero@e5,mp=9,items=summoners-horn+mirror-amulet+serpent-amulet";
  for (Tile tile = 0; tile < 14; ++tile) text += " w:pawn@" + TileName(tile);
  for (const char* action :
       {"cast:invocation:e5e4", "cast:duplication:e5e5", "cast:corruption:e5e6"}) {
    EXPECT_TRUE(Scenario(text).Can(action));
    EXPECT_FALSE(Scenario(text + " w:pawn@j10").Can(action));
  }
}

TEST(Teleportation, CrossesWallsToAFreeTileInRange) {
  Scenario battle(
      "10/10/10/10/10/10/10/xxx7/xxx7/1xx7 w w:hero@a1,items=blink-ring b:bat@d4 gold@d3");
  EXPECT_EQ(battle.After("cast:teleportation:a1"), "a4 b4 c4 d1 d2");
  EXPECT_THAT(battle.Play("cast:teleportation:a1a4").Things(), HasSubstr("w:hero@a4,mp=2"));
}

TEST(Invocation, BringsAUnitOntoTheCastersTeam) {
  EXPECT_THAT(
      Scenario("w w:hero@a1,items=summoners-horn b:bat@j10").Play("cast:invocation:a1b2").Things(),
      HasSubstr("w:knight@b2,copy"));
  EXPECT_THAT(Scenario("b w:hero@a1 b:bone-lord@j10").Play("cast:necromancy:j10j9").Things(),
              HasSubstr("b:skeleton@j9,copy"));
}

TEST(Fireball, HitsEveryoneAroundTheTargetThroughArmour) {
  Scenario battle(
      "w w:hero@a1,items=ring-of-fire w:pawn@d4 b:ogre@e5,hp=3/3,items=plate-armour b:bat@f6 "
      "b:bat@g7",
      "wounds", {"items.plate-armour.ward=0"});
  EXPECT_EQ(battle.Play("cast:fireball:a1e5").Things(),
            "w:hero@a1,mp=1,items=ring-of-fire b:ogre@e5,hp=1/3,items=plate-armour b:bat@g7");
}

TEST(Healing, NeedsAWoundAndStopsAtTheMaximum) {
  Scenario battle("w w:hero@a1,items=amulet-of-life w:king@b2,hp=1 b:ogre@c3,hp=1");
  EXPECT_EQ(battle.After("cast:healing:"), "a1b2");
  EXPECT_THAT(battle.Play("cast:healing:a1b2").Things(), HasSubstr("w:king@b2 "));
}

}  // namespace
}  // namespace alea::dungeon
