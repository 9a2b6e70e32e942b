#include "alea/core/rules/toml_reader.h"

#include <string>

#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

auto Parsing(const std::string& toml) {
  return [toml] { ParseToml(toml, "a.toml"); };
}

TEST(TomlReader, ASyntaxErrorHasItsLineAndCause) {
  EXPECT_THAT(Parsing("a = 1\n\nb = word\nc = other"),
              test::Refuses("a.toml:3: not valid TOML", "'b = word'"));
  EXPECT_THAT(Parsing("a = 1\r\na = 2"), test::Refuses("a.toml:2:", "already exists"));
  EXPECT_THAT(Parsing("a = [1,\n2"), test::Refuses("a.toml:2:", "]"));
  EXPECT_THAT(Parsing("[[a]]\nb = 1"), test::Refuses("a.toml:1:", "write [name]"));
}

TEST(TomlReader, NothingAfterAnErrorIsParsed) {
  EXPECT_THAT(Parsing("a = \"\"\"\\q\nb = " + std::string(1'000'000, '[') + "\"\"\""),
              test::Refuses("not valid TOML"));
}

TEST(TomlReader, StringsAndCommentsCountTowardsNoLimit) {
  std::string text;
  for (int i = 0; i < 300; ++i) text += "[{. ";
  Settings settings = ParseToml(
      "a = '" + text + "' # " + text + "\nb = \"\"\"\\\"" + text + "\"\"\"\"\"\nc = [\n[[1]]]",
      "a.toml");
  EXPECT_EQ(settings.Text("a", ""), text);
  EXPECT_EQ(settings.Text("b", ""), '"' + text + "\"\"");
}

TEST(TomlReader, ListsNestSixteenDeep) {
  const auto nested = [](int depth) {
    return "a = " + std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_NO_THROW(Parsing(nested(16))());
  EXPECT_THAT(Parsing(nested(17)), test::Refuses("limit of 16"));
}

TEST(TomlReader, AStringIsWrittenOnOneLineAndReadsBack) {
  const std::string text = "Dés \"a\" 'b' \\ \t\r\n\x01\x1B\x7F\u0085\u2028";
  EXPECT_EQ(TomlString(text), R"("Dés \"a\" 'b' \\ \t\r\n\u0001\u001B\u007F\u0085\u2028")");
  EXPECT_EQ(ParseToml("a = " + TomlString(text), "a.toml").Text("a", ""), text);
  EXPECT_EQ(TomlString(std::string(500, 'a')), '"' + std::string(500, 'a') + '"');
}

}  // namespace
}  // namespace alea
