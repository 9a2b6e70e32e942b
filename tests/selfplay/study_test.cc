#include "alea/selfplay/study/study.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/core/util/unicode.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/content_trials.h"
#include "alea/selfplay/study/piece_values.h"
#include "alea/selfplay/study/results.h"
#include "alea/selfplay/study/survival.h"

namespace alea {
namespace {

Estimate Find(const std::vector<Figure>& figures, Topic topic, std::string_view subject = "") {
  for (const Figure& figure : figures) {
    if (figure.topic == topic && figure.subject == subject) return figure.estimate;
  }
  ADD_FAILURE() << "no figure " << InfoOf(topic).name << ' ' << subject;
  return {};
}

// Within twice the interval's half-width, which is about four standard errors.
void ExpectFinds(const Estimate& estimate, double truth, double widest) {
  EXPECT_NEAR(estimate.value, truth, estimate.high - estimate.low);
  EXPECT_LT(estimate.high - estimate.low, widest);
}

TEST(StudyTest, SplitsTheVarianceBetweenSetupAndDice) {
  // Of a variance of 1/4, the start gives 0.2 squared and the dice 0.25 squared.
  Rng rng(1);
  std::vector<StartSummary> starts(1000);
  for (size_t i = 0; i < starts.size(); ++i) {
    starts[i].start = std::to_string(i);
    const double expected = rng.Below(2) == 0 ? 0.3 : 0.7;
    for (int game = 0; game < kGamesPerStart; ++game) {
      const double luck = rng.Below(2) == 0 ? -0.25 : 0.25;
      starts[i].games.push_back({rng.Uniform() < expected + luck ? 1.0 : 0.0, luck, 10 + game});
    }
  }
  const std::vector<Figure> figures = ResultFigures(starts, true);
  ExpectFinds(Find(figures, Topic::kSetupShare), 0.16, 0.07);
  ExpectFinds(Find(figures, Topic::kDiceShare), 0.25, 0.07);
  ExpectFinds(Find(figures, Topic::kWhiteScore, "adjusted"), 0.5, 0.05);
  EXPECT_EQ(Find(figures, Topic::kLength, "mean").value, 11.5);
  EXPECT_EQ(Find(figures, Topic::kDraws).value, 0);
}

TEST(StudyTest, FitsTheValuesOfPieces) {
  // A pawn is worth half a logit, and a rook two.
  const std::shared_ptr<const Variant> variant = LoadVariant("chess");
  const std::vector<std::pair<std::string, double>> starts = {
      {"4k3/p7/8/8/8/8/PPP5/4K3 w - - 0 1", 1},
      {"4k3/ppp5/8/8/8/8/P7/4K3 w - - 0 1", -1},
      {"4k3/pp6/8/8/8/8/P7/R3K3 w - - 0 1", 1.5},
      {"r3k3/p7/8/8/8/8/P7/4K3 w - - 0 1", -2}};
  Rng rng(2);
  PieceValues values;
  for (int i = 0; i < 2000; ++i) {
    const auto& [start, logit] = starts[i % starts.size()];
    const std::unique_ptr<Position> position = variant->Parse(start);
    v1::Game game;
    game.set_start(start);
    AppendStep(*position, ParseStep(*position, "e1e2"), game);
    const bool won = rng.Uniform() < 1 / (1 + std::exp(-logit));
    FinishGame({won ? Result::kWhiteWins : Result::kBlackWins, kRecordedReason}, game);
    values.Add(*variant, game);
  }
  const std::vector<Figure> figures = values.Figures();
  ExpectFinds(Find(figures, Topic::kPieceElo, "pawn"), 0.5 * kEloPerLogit, 30);
  ExpectFinds(Find(figures, Topic::kPiecePawns, "rook"), 4, 1.5);
  EXPECT_EQ(std::ranges::count(figures, "queen", &Figure::subject), 0);
}

TEST(StudyTest, ValuesEachColoursPiecesWhereTheirFiguresDiffer) {
  // White's pawn is worth a logit, and Black's a quarter of one.
  const auto variant = LoadVariant("wounds", {"combat.white.pawn.ac=20"});
  const std::array<std::string, 3> ranks = {"p7", "pp6", "ppp5"};
  Rng rng(4);
  PieceValues values;
  for (int i = 0; i < 4000; ++i) {
    const auto white = static_cast<int>(rng.Below(3));
    const auto black = static_cast<int>(rng.Below(3));
    v1::Game game;
    game.set_start(fmt::format("4k3/{}/8/8/8/8/{}/4K3 w - - 0 1", ranks[black],
                               Replaced(ranks[white], "p", "P")));
    const std::unique_ptr<Position> position = variant->Parse(game.start());
    AppendStep(*position, ParseStep(*position, "e1e2"), game);
    const bool won = rng.Uniform() < 1 / (1 + std::exp(0.25 * black - white + 0.5));
    FinishGame({won ? Result::kWhiteWins : Result::kBlackWins, kRecordedReason}, game);
    values.Add(*variant, game);
  }
  ExpectFinds(Find(values.Figures(), Topic::kPieceElo, "white pawn"), kEloPerLogit, 40);
  ExpectFinds(Find(values.Figures(), Topic::kPieceElo, "black pawn"), 0.25 * kEloPerLogit, 40);
  EXPECT_EQ(values.UsualWorths().at("black rook"), 5);
}

TEST(StudyTest, SurvivalCountsEachFloor) {
  std::vector<RunProgress> runs(400, {.floors = 2});
  for (size_t i = 0; i < runs.size(); ++i) runs[i].floors_survived = std::min<int>(i % 4, 2);
  EXPECT_EQ(Find(SurvivalFigures(runs), Topic::kSurvival, "floor 1").value, 0.75);
  EXPECT_EQ(Find(SurvivalFigures(runs), Topic::kSurvival, "floor 2").value, 0.5);
}

TEST(StudyTest, TrialsOfAFewSeedsCoverTheTruth) {
  // Each of five floors is passed with a chance that the content changes.
  Rng rng(3);
  const auto floors = [&](double chance) {
    int passed = 0;
    while (passed < 5 && rng.Uniform() < chance) ++passed;
    return passed / 5.0;
  };
  const auto expected = [](double p) { return p * (1 - std::pow(p, 5)) / (1 - p) / 5; };
  std::vector<double> truths;
  std::vector<std::vector<double>> differences(4000);
  for (std::vector<double>& seeds : differences) {
    const double chance = 0.7 + 0.28 * rng.Uniform();
    truths.push_back(expected(chance) - expected(0.85));
    while (seeds.size() < 6) seeds.push_back(floors(chance) - floors(0.85));
  }
  const std::vector<Estimate> effects = TrialEffects(differences);
  double covered = 0;
  for (size_t i = 0; i < truths.size(); ++i) {
    covered +=
        effects[i].low <= truths[i] && truths[i] <= effects[i].high ? 1.0 / truths.size() : 0;
  }
  RecordProperty("trials", std::to_string(covered));
  EXPECT_THAT(covered, testing::AllOf(testing::Ge(0.93), testing::Le(0.97)));
}

TEST(StudyTest, AnItemThatWinsEveryRunStillHasARowAndAnInterval) {
  const Estimate effect = TrialEffects(std::array{std::vector(36, 0.5)}).front();
  EXPECT_EQ(effect.value, 0.5);
  EXPECT_THAT(effect.low, testing::AllOf(testing::Gt(0.4), testing::Lt(0.5)));
}

}  // namespace
}  // namespace alea
