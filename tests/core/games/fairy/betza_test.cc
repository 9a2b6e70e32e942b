#include "alea/core/games/fairy/betza.h"

#include <set>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"

namespace alea::fairy {
namespace {

using test::Refuses;

// Where a piece on d4 can go. It has a friend on d5 and enemies on d7, e4 and f6.
std::string TargetsOf(const std::string& moves) {
  const auto variant = LoadVariant("chess", {"board.start=k7/3p4/5p2/3P4/3Xp3/8/8/7K w - - 0 1",
                                             "pieces.odd.letter=x", "pieces.odd.moves=" + moves});
  const auto position = StartOf(*variant, 1, 0);
  std::set<std::string> targets;
  for (size_t i = 0; i < position->Actions().size(); ++i) {
    if (const std::string move = position->ActionText(i); move.starts_with("d4"))
      targets.insert(move.substr(2));
  }
  return fmt::format("{}", fmt::join(targets, " "));
}

TEST(Betza, GivesEachKindOfMove) {
  EXPECT_EQ(TargetsOf("W"), "c4 d3 e4");
  EXPECT_EQ(TargetsOf("mW"), "c4 d3");
  EXPECT_EQ(TargetsOf("cW"), "e4");
  EXPECT_EQ(TargetsOf("R2"), "b4 c4 d2 d3 e4");
  EXPECT_EQ(TargetsOf("fB"), "a7 b6 c5 e5 f6");
  EXPECT_EQ(TargetsOf("fN"), "c6 e6");
  EXPECT_EQ(TargetsOf("fhN"), "b5 c6 e6 f5");
  EXPECT_EQ(TargetsOf("fsN"), "b5 f5");
  EXPECT_EQ(TargetsOf("nN"), "b3 b5 c2 e2");
  EXPECT_EQ(TargetsOf("fNN"), "b8 c6 e6 f8");
  EXPECT_EQ(TargetsOf("AD"), "b2 b4 b6 d2 d6 f2 f4 f6");
  EXPECT_EQ(TargetsOf("mRcpR"), "a4 b4 c4 d1 d2 d3 d7");
  EXPECT_EQ(TargetsOf("gQ"), "d6 f4 g7");
}

TEST(Betza, ReadsTwoSpellingsOfOnePieceAlike) {
  EXPECT_EQ(ParseBetza("Q"), ParseBetza("WWFF"));
  EXPECT_EQ(ParseBetza("K"), ParseBetza(" F W "));
  EXPECT_EQ(ParseBetza("C"), ParseBetza("L"));
}

TEST(Betza, NamesWhatItCannotRead) {
  EXPECT_THAT([] { ParseBetza("NX"); }, Refuses("no atom at 'X'"));
  EXPECT_THAT([] { ParseBetza("zN"); }, Refuses("'z'", "no modifier"));
  EXPECT_THAT([] { ParseBetza("bn"); }, Refuses("a capital"));
  EXPECT_THAT([] { ParseBetza("pN"); }, Refuses("go with a rider"));
  EXPECT_THAT([] { ParseBetza(std::string(101, 'N')); }, Refuses("limit of 100"));
}

TEST(Betza, EstimatesTheUsualPiecesNearTheirPoints) {
  EXPECT_DOUBLE_EQ(EstimateWorth(ParseBetza("N")), 3);
  EXPECT_NEAR(EstimateWorth(ParseBetza("B")), 3, 0.5);
  EXPECT_NEAR(EstimateWorth(ParseBetza("R")), 5, 0.5);
  EXPECT_NEAR(EstimateWorth(ParseBetza("Q")), 9, 0.5);
}

}  // namespace
}  // namespace alea::fairy
