#include "alea/selfplay/agents/uci_option.h"

#include <string>

#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

std::string CheckedBy(const std::string& declaration, const std::string& value) {
  return UciOption::Parse("option name " + declaration).value().Checked(value);
}

TEST(UciOption, ReadsADeclarationWithAnySpacing) {
  const auto option =
      UciOption::Parse(" option\tname Skill  Level type spin default 2 min -3 max 9\r");
  ASSERT_TRUE(option);
  EXPECT_EQ(option->name, "Skill Level");
  EXPECT_EQ(option->min, -3);
  EXPECT_EQ(option->max, 9);
  EXPECT_FALSE(UciOption::Parse("option name Skill Level type"));
  EXPECT_FALSE(UciOption::Parse("info string option name A type check"));
}

TEST(UciOption, ASpinTakesWholeNumbersInItsRange) {
  const std::string spin = "Skill Level type spin default 20 min 0 max 20";
  EXPECT_EQ(CheckedBy(spin, "0"), "0");
  EXPECT_EQ(CheckedBy(spin, "20"), "20");
  for (const char* value : {"99", "-1", "2.5", "low", ""}) {
    EXPECT_THAT([&] { CheckedBy(spin, value); }, test::Refuses("from 0 to 20")) << value;
  }
  EXPECT_EQ(CheckedBy("Seed type spin default 1", "-12345678901"), "-12345678901");
}

TEST(UciOption, AChoiceIsSpeltAsTheEngineSpellsIt) {
  const std::string combo = "Style type combo default Solid var Solid var Very Risky var max";
  EXPECT_EQ(CheckedBy(combo, "very risky"), "Very Risky");
  EXPECT_EQ(CheckedBy(combo, "max"), "max");
  EXPECT_THAT([&] { CheckedBy(combo, "Risky"); }, test::Refuses("Solid, Very Risky, max"));
  EXPECT_EQ(CheckedBy("Book type check default true", "False"), "false");
  EXPECT_THAT([] { CheckedBy("Book type check", "0"); }, test::Refuses("true, false"));
}

TEST(UciOption, AStringTakesOneLineAndAButtonNothing) {
  const std::string text = "Net type string default my var file";
  EXPECT_EQ(CheckedBy(text, "/My  Nets/a"), "/My  Nets/a");
  EXPECT_THAT([&] { CheckedBy(text, "a\nquit"); }, test::Refuses("one line"));
  EXPECT_EQ(CheckedBy("Clear Hash type button", ""), "");
  EXPECT_THAT([] { CheckedBy("Clear Hash type button", "false"); }, test::Refuses("button"));
}

}  // namespace
}  // namespace alea
