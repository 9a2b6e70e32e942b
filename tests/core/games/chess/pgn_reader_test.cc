#include "alea/core/games/chess/pgn_reader.h"

#include <string>
#include <utility>
#include <vector>

#include "alea/tests/support/helpers.h"

namespace alea::chess {
namespace {

std::vector<PgnGame> ReadAll(const std::string& pgn) {
  const test::TempFolder folder;
  PgnReader reader(folder.Write("in.pgn", pgn));
  std::vector<PgnGame> games;
  while (std::optional<PgnGame> game = reader.Next()) games.push_back(*std::move(game));
  return games;
}

std::string Repeated(const std::string& text, int times) {
  std::string repeated;
  while (times-- > 0) repeated += text;
  return repeated;
}

std::string Nested(int depth) {
  return "1. e4 " + Repeated("(1. d4 ", depth) + Repeated(")", depth);
}

TEST(PgnReader, AGamePastALimitIsRefusedAndTheNextIsRead) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Repeated("[A \"b\"]\n", 201), "more than 200 tags"},
      {Repeated("[A \"" + std::string(600'000, 'b') + "\"]\n", 2), "1 MiB"},
      {"[" + std::string(256, 'A') + " \"b\"]\n", "is not a tag"},
      {Nested(1001), "more than 1000 deep"},
      {Repeated("e4\n", 100'001), "more than 100000 plies"}};
  for (const auto& [bad, problem] : cases) {
    const std::vector<PgnGame> games = ReadAll(bad + " *\n\n[A \"b\"]\n" + Nested(1000) + " *\n");
    ASSERT_EQ(games.size(), 2U) << problem;
    EXPECT_THAT(games[0].problem, testing::HasSubstr(problem));
    EXPECT_EQ(games[1].problem, "");
    EXPECT_EQ(games[1].moves.size(), 1U);
  }
}

TEST(PgnReader, KeepsLittleOfAHugeStep) {
  const std::vector<PgnGame> games = ReadAll("1. e4 {[%step " + std::string(100'000, 'x') + "]} *");
  EXPECT_EQ(games.at(0).moves.at(0).text.size(), 64U);
}

TEST(PgnReader, AStrayResultIsNotTheNextGames) {
  const std::vector<PgnGame> games = ReadAll("1. e4 e5 1/2 - 1/2\n\n1. d4 d5\n");
  ASSERT_EQ(games.size(), 2U);
  EXPECT_EQ(games[0].result, "1/2-1/2");
  EXPECT_EQ(games[1].result, "");
}

TEST(PgnReader, TheResultTagTakesTheSameSpellingsAsTheMoves) {
  EXPECT_EQ(ReadAll("[Result \"½-½\"]\n1. e4").at(0).Tag("Result"), "1/2-1/2");
  EXPECT_EQ(ReadAll("[Result \" 1–0\"]\n1. e4").at(0).Tag("Result"), "1-0");
}

TEST(PgnReader, AStrayBracketBetweenGamesCostsNeither) {
  const std::vector<PgnGame> games = ReadAll("1. e4 1-0 (stray\n\n[A \"b\"]\n1. d4 d5 *\n");
  ASSERT_EQ(games.size(), 2U);
  EXPECT_EQ(games[1].problem, "");
  EXPECT_EQ(games[1].moves.size(), 2U);
}

}  // namespace
}  // namespace alea::chess
