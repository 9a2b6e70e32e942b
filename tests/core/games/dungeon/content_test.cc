#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using test::Refuses;
using testing::HasSubstr;

// Loads a file whose second line is the first of `toml`.
std::shared_ptr<const Variant> Load(const std::string& toml) {
  const test::TempFolder folder;
  return LoadVariant(folder.Write("mine.toml", "extends = \"pawngeon\"\n" + toml));
}

std::string Layout(const std::string& top, const std::string& middle, const std::string& rest) {
  return fmt::format(
      "[layouts.mine]\nweights = 1\nrows = ['{0}', '{2}', '{2}', '{2}', '{1}', '{1}', '{2}', "
      "'{2}', '{2}', '{2}']",
      top, middle, rest);
}

TEST(DungeonContent, HasEveryNamedUnitItemAndSpell) {
  const auto variant = LoadVariant("pawngeon");
  const Rules& rules = RulesOf(*variant);
  EXPECT_GE(rules.units.size(), 14U);
  EXPECT_GE(rules.items.size(), 30U);
  EXPECT_GE(rules.spells.size(), 8U);
  for (const char* name :
       {"pawn", "knight", "bishop", "rook", "queen", "king", "bat", "skeleton"}) {
    EXPECT_NO_THROW(IdOf(rules.units, name, "unit"));
  }
  for (const char* name :
       {"hp-heart", "mp-heart", "gold", "pegasus-boots", "crown-of-death", "devils-rose"}) {
    EXPECT_NO_THROW(IdOf(rules.items, name, "item"));
  }
  for (const char* name : {"corruption", "duplication", "teleportation", "invocation", "death"}) {
    EXPECT_NO_THROW(IdOf(rules.spells, name, "spell"));
  }
}

TEST(DungeonContent, TheExampleAddsAMonsterAnItemAndASpell) {
  const auto variant = LoadVariant(test::SourcePath("examples/haunted-dungeon.toml").string(),
                                   {"setup.name=pawngeon-room"});
  std::string starts;
  for (int index = 0; index < 50; ++index) starts += StartOf(*variant, 1, index)->Text();
  EXPECT_THAT(starts, HasSubstr("b:banshee@"));
  EXPECT_THAT(starts, HasSubstr("ghost-cloak"));
  EXPECT_THAT(starts, testing::Not(HasSubstr("b:frog@")));
  const auto battle = variant->Parse(fmt::format("{} b w:hero@a1 b:banshee@a3", kOpenRoom));
  PlaySteps(*battle, "cast:wail:a3a1");
  EXPECT_THAT(battle->Text(), HasSubstr("w:hero@a1,hp=4/5 b:banshee@a3,mp=0"));
}

TEST(DungeonContent, CanBeReplacedWhole) {
  const auto variant = Load(R"(content.builtin = false
      units.me = { rank = "hero", slides = ["orthogonal"] }
      units.rat = { leaps = ["diagonal"], weights = 1 }
      units.rat-king = { rank = "boss", weights = 1 }
      rooms.battle.monsters = 2
      run.hero = "me")");
  EXPECT_EQ(RulesOf(*variant).units.size(), 3U);
  test::ExpectConformance(*variant, 2);
}

TEST(DungeonContent, StoredRulesNeedNoBuiltInContentAndGiveTheSameDungeon) {
  const auto variant = LoadVariant("pawngeon", {"run.explorer=hasty"});
  EXPECT_THAT(variant->rules().toml, HasSubstr("[content]\nbuiltin = false"));
  EXPECT_THAT(variant->rules().toml, HasSubstr("explorer = \"hasty\""));
  const auto stored = LoadStoredVariant(variant->rules().toml, "test");
  EXPECT_EQ(StartOf(*stored, 3, 4)->Text(), StartOf(*variant, 3, 4)->Text());
}

TEST(DungeonContent, IsRefusedWithFileAndLine) {
  const std::string open = "..........";
  const std::vector<std::array<std::string, 3>> cases = {
      {"[spells.zap]\ncost = 1\neffect = 'damag'", "mine.toml:4", "the nearest is 'damage'"},
      {"[spells.zap]\ncost = 1", "mine.toml:3", "needs the key 'effect'"},
      {"[spells.zap]\neffect = 'summon'\nunit = 'bta'", "mine.toml:4", "unknown unit 'bta'"},
      {"[spells.zap]\neffect = 'summon'\nunit = 'hero'", "mine.toml:4", "cannot be placed"},
      {"[spells.zap]\neffect = 'slay'\nradius = 1", "mine.toml:4", "no key 'spells.zap.radius'"},
      {"[units.mole]\nleaps = [\n[1, 0],\n[0, 0]]", "mine.toml:5", "zero offset"},
      {"[items.hat]\ntype = 'wearable'\nslides = [[0, 0]]", "mine.toml:4", "zero offset"},
      {"[units.mole]\nleaps = [1, 2]", "mine.toml:3", "must list offsets"},
      {"[units.mole]\nleaps = [[10, 0]]", "mine.toml:3", "from -9 to 9"},
      {"[units.mole]\nleaps = ['knight']", "mine.toml:3", "units.mole cannot be placed"},
      {"[units.mole]\nwieghts = 1", "mine.toml:3", "the nearest is 'units.mole.weights'"},
      {"[units.mole]\nweights = [1, -1]", "mine.toml:3", "from 0 to"},
      {"[units.hero]\nweights = 1", "mine.toml:3", "cannot be placed"},
      {"[units.dragon]\nprice = 1", "mine.toml:3", "cannot be placed"},
      {"[units.bat]\nspells = ['hexx']", "mine.toml:3", "the nearest is 'hex'"},
      {"[units.bat]\nitems = ['gold']", "mine.toml:3", "cannot hold 'gold'"},
      {"[units.bat]\nhp = 0", "mine.toml:3", "from 1 to 99"},
      {"[units.'a b']\nweights = 1", "mine.toml:3", "needs a name"},
      {R"(units."a\u001b" = 1)", "mine.toml:2", R"('units.a\x1b' needs a name)"},
      {"units.bat.weights = '" + std::string(99, ',') + "'", "mine.toml:2", "more than 99 floors"},
      {"units.mole = 1", "mine.toml:2", "must be a table"},
      {"[items.trap]\ntype = 'instant'\neffect = 'slay'", "mine.toml:4", "in an instant item"},
      {"run.hero = 'bat'", "mine.toml:2", "rank = \"hero\""},
      {"run.allies = ['dragon']", "mine.toml:2", "cannot be placed"},
      {"rooms.boss.monsters = 16", "mine.toml:2", "cannot be placed on floor 1"},
      {"rooms.battle.monsters = [1, '0-2']", "mine.toml:2", "at least 1 on floor 2"},
      {"rooms.battle.items = '3-1'", "mine.toml:2", "a range such as"},
      {"units.dragon.weights = 0\nunits.demon-king.weights = 0", "rooms.boss",
       "a weight on floor 5"},
      {Layout("....x.....", open, open), "mine.toml:4", "blocks a door"},
      {Layout(".x........", open, "xx........"), "mine.toml:4", "cannot reach"},
      {Layout("xxxx..xxxx", open, "xxxx..xxxx") + "\n[rooms.battle]\nitems = 20", "mine.toml:4",
       "cannot be placed"},
      {Layout("...", open, open), "mine.toml:4", "needs 10 tiles"},
  };
  for (const auto& [toml, place, problem] : cases) {
    EXPECT_THAT([&] { Load(toml); }, Refuses(place, problem)) << toml;
  }
}

}  // namespace
}  // namespace alea::dungeon
