#include "alea/selfplay/study/conclusions.h"

#include <gmock/gmock.h>

namespace alea {
namespace {

using testing::HasSubstr;

Figure Around(Topic topic, std::string subject, double value, double margin) {
  return {topic, std::move(subject), {value, value - margin, value + margin}, 1000};
}

std::vector<Figure> Headlines(double score, double draws, double margin) {
  return {Around(Topic::kWhiteScore, "adjusted", score, margin),
          Around(Topic::kDraws, "", draws, margin)};
}

Conclusion On(std::string_view question, const Findings& findings) {
  for (const Conclusion& conclusion : ConclusionsOf(findings)) {
    if (conclusion.question == question) return conclusion;
  }
  return {};
}

TEST(ConclusionsTest, FairnessNeedsTheWholeIntervalNearAHalf) {
  const auto fairness = [](double score, double margin) {
    return On("fairness", {.figures = Headlines(score, 0.1, margin)});
  };
  EXPECT_EQ(fairness(0.51, 0.02).answer, "fair");
  EXPECT_THAT(fairness(0.53, 0.01).text, HasSubstr("fair, with a slight lead for White"));
  EXPECT_EQ(fairness(0.51, 0.06).answer, kTooFewGames);
  EXPECT_THAT(fairness(0.545, 0.02).text, HasSubstr("favours White, perhaps only slightly"));
  EXPECT_EQ(
      fairness(0.36, 0.02).text,
      "The game is not fair. It favours Black: White scores 36.0% (34.0% to 38.0%) over 1,000 "
      "games.");
}

TEST(ConclusionsTest, DrawsAndLuck) {
  EXPECT_EQ(On("draws", {.figures = Headlines(0.5, 0.45, 0.03)}).answer, "drawish");
  EXPECT_EQ(On("draws", {.figures = Headlines(0.5, 0.2, 0.03)}).answer, "decisive");
  EXPECT_EQ(On("draws", {.figures = Headlines(0.5, 0.33, 0.03)}).answer, kTooFewGames);
  Findings findings = {.figures = Headlines(0.5, 0.1, 0.02)};
  findings.figures.push_back(Around(Topic::kSetupShare, "", 0.3, 0.03));
  EXPECT_EQ(On("luck", findings).answer, "not-measured");
  findings.figures.push_back(Around(Topic::kDiceShare, "", 0.1, 0.03));
  EXPECT_EQ(On("luck", findings).answer, "skill");
  findings.figures.back() = Around(Topic::kDiceShare, "", 0.3, 0.03);
  EXPECT_EQ(On("luck", findings).answer, "luck");
}

TEST(ConclusionsTest, SaysWhenTheVerdictDependsOnSkill) {
  Findings findings = {.figures = Headlines(0.565, 0.1, 0.015), .weaker = "less"};
  findings.weaker_figures = Headlines(0.517, 0.14, 0.015);
  EXPECT_EQ(On("skill", findings).answer, "depends");
  EXPECT_THAT(On("skill", findings).text,
              testing::AllOf(HasSubstr("51.7%"), Not(HasSubstr("14.0%"))));
  findings.weaker_figures = Headlines(0.56, 0.14, 0.015);
  EXPECT_EQ(On("skill", findings).answer, "same");
  findings.weaker_figures = Headlines(0.56, 0.3, 0.015);
  EXPECT_EQ(On("skill", findings).answer, "depends");
  findings.weaker_figures = Headlines(0.56, 0.14, 0.15);
  EXPECT_EQ(On("skill", findings).answer, kTooFewGames);
}

TEST(ConclusionsTest, NamesThePieceThatIsOutOfLine) {
  const auto pieces = [](double rook, double margin) {
    Findings findings = {.figures = Headlines(0.5, 0.1, 0.02),
                         .usual_worths = {{"pawn", 1}, {"knight", 3}, {"rook", 5}}};
    for (const auto& [name, elo] : {std::pair("pawn", 50.0), {"knight", 160.0}, {"rook", rook}}) {
      findings.figures.push_back(Around(Topic::kPieceElo, name, elo, margin));
    }
    return On("pieces", findings).answer;
  };
  EXPECT_EQ(pieces(240, 20), "none");
  EXPECT_EQ(pieces(120, 20), "rook");
  EXPECT_EQ(pieces(500, 20), "rook");
  EXPECT_EQ(pieces(120, 150), kTooFewGames);
}

TEST(ConclusionsTest, ADungeonHasAClearRateAndNoFairness) {
  Findings findings = {.figures = Headlines(0.4, 0.05, 0.03)};
  findings.figures.push_back(Around(Topic::kSurvival, "floor 5", 0.36, 0.05));
  findings.figures.push_back(Around(Topic::kItemEffects, "charm", 0.12, 0.1));
  EXPECT_EQ(On("fairness", findings).text, "");
  EXPECT_THAT(On("difficulty", findings).text, HasSubstr("clears the dungeon in 36.0%"));
  EXPECT_EQ(On("content", findings).answer, kTooFewGames);
  findings.figures.push_back(Around(Topic::kMonsterEffects, "imp", -0.3, 0.1));
  EXPECT_EQ(On("content", findings).answer, "imp");
}

}  // namespace
}  // namespace alea
