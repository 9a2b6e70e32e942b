#include "alea/selfplay/study/study.h"

#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/game_record.h"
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

TEST(StudyTest, AnItemGetsNoCreditForBeingFoundLate) {
  // The second floor is the easier one, and only there does anyone hold the useless charm.
  Rng rng(3);
  std::vector<RunSummary> runs(2000, {.floors = 2});
  for (RunSummary& run : runs) {
    const bool sword = rng.Below(2) == 0;
    for (const double chance : {0.4, 0.7}) {
      std::vector<std::string>& held = run.items.emplace_back();
      if (run.floors_survived == 1 && rng.Below(2) == 0) held.emplace_back("charm");
      if (sword) held.emplace_back("sword");
      if (rng.Uniform() > chance + (sword ? 0.2 : 0)) break;
      ++run.floors_survived;
    }
  }
  const std::vector<Figure> figures = SurvivalFigures(runs);
  ExpectFinds(Find(figures, Topic::kSurvival, "floor 1"), 0.5, 0.06);
  ExpectFinds(Find(figures, Topic::kSurvival, "floor 2"), 0.41, 0.06);
  ExpectFinds(Find(figures, Topic::kItemEffects, "sword"), 0.2, 0.08);
  ExpectFinds(Find(figures, Topic::kItemEffects, "charm"), 0, 0.12);
}

}  // namespace
}  // namespace alea
