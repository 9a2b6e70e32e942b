#include "alea/core/rules/load_variant.h"

#include <filesystem>

#include <gtest/gtest.h>

#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using test::Refuses;
using testing::HasSubstr;

TEST(LoadVariant, TakesEitherHalfInAnyCase) {
  EXPECT_EQ(LoadVariant("Shecs+Riisfeldt")->rules().name, "shecs+riisfeldt");
  EXPECT_EQ(LoadVariant("wounds")->rules().setup, "standard");
  EXPECT_EQ(LoadVariant("chess")->rules().toml, LoadVariant("standard+certain")->rules().toml);
  EXPECT_THAT([] { LoadVariant("chess960+risfeld"); }, Refuses("nearest is 'riisfeldt'"));
  EXPECT_THAT([] { LoadVariant("shecs+chess960"); }, Refuses("two setups"));
}

TEST(LoadVariant, FilesExtendFilesAndFlagsOverrideBoth) {
  const test::TempFolder folder;
  folder.Write("base/a.toml",
               "extends = 'riisfeldt'\ncombat.points = { queen = 12, rook = 4.5 }\n");
  const std::string file = folder.Write(
      "mine.toml",
      "\xEF\xBB\xBF# mine\r\nextends = 'base/a.toml'\r\n\r\n[Rules]\r\nCheck = 'IGNORE'\r\n");
  const auto variant = LoadVariant(file, {"combat.points.queen=7"});
  EXPECT_EQ(variant->rules().name, "mine");
  EXPECT_THAT(variant->rules().toml,
              testing::AllOf(HasSubstr("points.queen = 7\n"), HasSubstr("points.rook = \"9/2\""),
                             HasSubstr("check = \"ignore\"")));
}

TEST(LoadVariant, TheExamplesLoadAndResolveToThemselves) {
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::SourcePath("examples"))) {
    if (entry.path().extension() != ".toml") continue;
    const std::string toml = LoadVariant(entry.path().string())->rules().toml;
    EXPECT_EQ(LoadStoredVariant(toml, "test")->rules().toml, toml);
    ++examples;
  }
  EXPECT_GE(examples, 5);
}

TEST(LoadVariant, AColoursOwnKeyWins) {
  const auto variant = LoadVariant("xd6h", {"combat.black.pawn.health=7", "combat.pawn.health=3"});
  const std::vector<AttackTable> tables = variant->AttackTables();
  ASSERT_EQ(tables.size(), 2U);
  EXPECT_EQ(tables[0].cells[0][0].defender_health, 7);
  EXPECT_EQ(tables[1].cells[0][0].defender_health, 3);
}

TEST(LoadVariant, MistakesNameTheFileTheLineAndTheNearestName) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"extends = 'shecs'\n[setup]\ndificulty = 0.7", ":3:", "nearest is 'setup.difficulty'"},
      {"extends = 'shecs'\nsetup.difficulty = 1.5", ":2:", "from 0 to 1"},
      {"extend = 'shecs'", ":1:", "nearest is 'extends'"},
      {"\nextends = 'shex'", ":2:", "nearest is 'shecs'"},
      {"extends = 'wounds'\ncombat.pawn.weapon = 'sowrd'", ":2:", "nearest is 'sword'"},
      {"extends = 'wounds'\ncombat.white.night.ac = 3",
       ":2:", "nearest is 'combat.white.knight.ac'"},
      {"extends = 'wounds'\ncombat.pawn.dice = 2", ":2:", "has no key 'combat.pawn.dice'"},
      {"extends = 'wounds'\ncombat.queen.shield = true", ":2:", "both hands"},
      {"extends = 'xd6h'\ncombat.king.health = 16", ":2:", "from 1 to 15"},
      {"extends = 'riisfeldt'\ncombat.points.pawn = 0", ":2:", "positive"},
      {"extends = 'riisfeldt'\ncombat.die = 1", ":2:", "from 2"},
      {"extends = 'table'\ncombat.odds.pawn.pawn = 0.5",
       ":1:", "combat.odds.pawn.knight is missing"},
      {"extends = 'table'\ncombat.odds.pawn.qeen = 0.5", ":2:", "combat.odds.pawn.queen"},
      {"extends = 'chess'\nrules.check = ignore", ":2:", "not valid TOML"},
      {"extends = 'bad.toml'", ":1:", "cycle"},
      {"extends = 'gone.toml'", ":1:", "no file"},
  };
  const test::TempFolder folder;
  for (const auto& bad : cases) {
    const std::string file = folder.Write("bad.toml", bad[0]);
    EXPECT_THAT([&] { LoadVariant(file); }, Refuses(file + bad[1], bad[2])) << bad[0];
  }
}

TEST(LoadVariant, StoredRulesOpenNoFile) {
  const test::TempFolder folder;
  const std::string file = folder.Write("other.toml", "extends = 'shecs'");
  EXPECT_THAT([&] { LoadStoredVariant("extends = '" + file + "'", "a request"); },
              Refuses("extends"));
}

}  // namespace
}  // namespace alea
