#include "alea/core/util/unicode.h"

#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "alea/core/util/text.h"

namespace alea {
namespace {

using namespace std::string_view_literals;

std::string DecodeByteByByte(std::string_view bytes) {
  TextDecoder decoder(bytes);
  std::string text;
  for (const char& byte : bytes) decoder.Decode({&byte, 1}, false, text);
  decoder.Decode({}, true, text);
  return text;
}

TEST(Unicode, AByteThatIsNotUtf8IsWindows1252) {
  EXPECT_EQ(AsUtf8("\x8A"
                   "ah \x96 klub"),
            "Šah – klub");
  EXPECT_EQ(AsUtf8("Dés \xE9 🎲 \xE9\xE9\x80"), "Dés é 🎲 éé€");
  EXPECT_EQ(AsUtf8("\xFF\xFE"), "ÿþ");
  EXPECT_EQ(AsUtf8(""), "");
}

TEST(Unicode, WhereTheBytesAreCutChangesNothing) {
  EXPECT_EQ(DecodeByteByByte("Dés \xE9 🎲 caf\xE9"), "Dés é 🎲 café");
  EXPECT_EQ(DecodeByteByByte("\xFF\xFE\x60\x01\x3C\xD8\xB2\xDF"sv), "\uFEFFŠ🎲");
  EXPECT_EQ(DecodeByteByByte("\xFE\xFF\x01\x60\xD8\x3C\xDF\xB2"sv), "\uFEFFŠ🎲");
  EXPECT_EQ(DecodeByteByByte("+/v8 is the mark of UTF-7"), "+/v8 is the mark of UTF-7");
}

TEST(Unicode, TextIsCutBetweenCharacters) {
  EXPECT_EQ(Prefix("a🎲b", 4), "a");
  EXPECT_EQ(Prefix("a🎲b", 5), "a🎲");
  EXPECT_EQ(Quoted(std::string(199, 'a') + "é"), "'" + std::string(199, 'a') + "...'");
}

TEST(Unicode, WidthIsInColumns) {
  EXPECT_EQ(DisplayWidth("Dés"), 3U);
  EXPECT_EQ(DisplayWidth("De\u0301s"), 3U);
  EXPECT_EQ(DisplayWidth("将棋"), 4U);
}

TEST(Unicode, ControlCharactersAreNotOnlyAscii) {
  EXPECT_EQ(ControlCharacters().Replace("a\x1B[2J\u009B2J\u2028é", "?"), "a?[2J?2J?é");
}

}  // namespace
}  // namespace alea
