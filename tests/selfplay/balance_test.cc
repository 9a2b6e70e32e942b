// The search for balanced rules, on simulated games whose truth is known.

#include "alea/selfplay/balance/balance.h"

#include <cmath>

#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/balance/rule_keys.h"
#include "alea/selfplay/balance/targets.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using testing::ElementsAre;
using Truth = std::function<double(const Levels&)>;

// Not a logistic curve: it never comes near 0 or 1.
double ScoreOfLead(double lead) { return 0.5 + 0.45 * std::tanh(lead); }

SampleMean Simulated(double score, uint64_t games, Rng& rng) {
  const double draws = 0.4 * std::min(score, 1 - score);
  std::vector<double> points(games);
  for (double& game : points) {
    const double roll = rng.Uniform();
    game = roll < draws ? 0.5 : roll < score + draws / 2 ? 1 : 0;
  }
  return SampleMean::Of(points);
}

Balancing Simulation(std::vector<Dimension> keys, Aim aim, uint64_t games, Truth truth, Rng& rng) {
  const auto play = [truth = std::move(truth), &rng](Probe& probe) {
    probe.readings = {Simulated(truth(probe.levels), probe.games, rng)};
    return true;
  };
  return {std::move(keys), {aim}, games, rng.Next(), play};
}

// The measured figure also goes into the report of --gtest_output.
void ExpectCoverage(const char* name, double share) {
  testing::Test::RecordProperty(name, std::to_string(share));
  EXPECT_THAT(share, testing::AllOf(testing::Ge(0.93), testing::Le(0.97))) << name;
}

TEST(BalanceTest, IntervalsOfOneKeyCoverTheTruth) {
  constexpr int kRuns = 2000;
  Rng rng(5);
  double covered = 0;
  for (int i = 0; i < kRuns; ++i) {
    const double even = 300 + 400 * rng.Uniform();
    const int answer = static_cast<int>(even + 200 * (rng.Uniform() - 0.5));
    const Truth truth = [&](const Levels& at) { return ScoreOfLead((even - at[0]) * 0.006); };
    const Balancing task = Simulation({{1001}}, {truth({answer}), 0.003}, 400, truth, rng);
    const Balance found = FindBalance(task).value();
    EXPECT_TRUE(found.reachable);
    covered += found.intervals[0].first <= answer && answer <= found.intervals[0].second ? 1 : 0;
  }
  ExpectCoverage("one_key", covered / kRuns);
}

TEST(BalanceTest, IntervalsOfThreeKeysCoverTheTruth) {
  constexpr int kRuns = 500;
  Rng rng(7);
  double covered = 0;
  double squares = 0;
  for (int i = 0; i < kRuns; ++i) {
    const double lead = 0.3 + 0.5 * rng.Uniform();
    const Truth truth = [&](const Levels& at) {
      const double a = at[0] / 100.0 - 0.7;
      const double b = at[1] / 12.0 - 0.5;
      return ScoreOfLead(lead + 1.2 * a - 0.8 * a * a - 0.9 * b + 0.5 * a * b - 0.1 * (at[2] == 1));
    };
    const Balancing task =
        Simulation({{101, true, 70}, {13, true, 6}, {3, false, 0}}, {}, 5000, truth, rng);
    const Balance found = FindBalance(task).value();
    const Estimate score = found.surfaces[0].At(found.levels);
    covered += score.low <= truth(found.levels) && truth(found.levels) <= score.high ? 1 : 0;
    squares += std::pow(truth(found.levels) - 0.5, 2) / kRuns;
  }
  ExpectCoverage("three_keys", covered / kRuns);
  EXPECT_LT(std::sqrt(squares), 0.012);
}

TEST(BalanceTest, GivesTheNearestSettingWhenNoneWillDo) {
  Rng rng(6);
  for (const double even : {-300, 1300}) {
    const Truth truth = [&](const Levels& at) { return ScoreOfLead((even - at[0]) * 0.002); };
    const Balancing task = Simulation({{1001}}, {}, 2000, truth, rng);
    const Balance found = FindBalance(task).value();
    EXPECT_FALSE(found.reachable);
    EXPECT_NEAR(found.levels[0], even < 0 ? 0 : 1000, 30);
  }
}

TEST(BalanceTest, ChangesNoMoreThanItMust) {
  Rng rng(8);
  const Truth truth = [](const Levels& at) { return ScoreOfLead((at[0] + at[1] - 120) * 0.02); };
  Balancing task =
      Simulation({{101, true, 80}, {101, true, 80}, {101, true, 10}}, {}, 50'000, truth, rng);
  const auto near = [](double level) { return testing::DoubleNear(level, 8); };
  const auto answer = [&] {
    const Levels levels = FindBalance(task).value().levels;
    return std::vector<double>(levels.begin(), levels.end());
  };
  EXPECT_THAT(answer(), ElementsAre(near(60), near(60), near(10)));
  task.allows = [](const Levels& at) { return at[0] >= 75; };
  EXPECT_THAT(answer(), ElementsAre(near(75), near(45), near(10)));
}

TEST(BalanceTest, LeavesAloneAKeyThatDoesNothingEvenIfTheAimIsOutOfReach) {
  Rng rng(11);
  const Truth truth = [](const Levels& at) { return 0.9 - 0.002 * at[0]; };
  const Balancing task = Simulation({{101, true, 20}, {101, true, 40}}, {}, 4000, truth, rng);
  EXPECT_THAT(FindBalance(task).value().levels, ElementsAre(testing::Gt(90), 40));
}

TEST(BalanceTest, MeetsAShareAndALengthAtOnce) {
  Rng rng(9);
  const auto play = [&](Probe& probe) {
    const Levels& at = probe.levels;
    std::vector<double> plies(probe.games);
    for (double& game : plies) game = (50 + 2 * at[1]) * (0.5 + rng.Uniform());
    probe.readings = {Simulated(ScoreOfLead((at[0] - at[1]) * 0.02), probe.games, rng),
                      SampleMean::Of(plies)};
    return true;
  };
  const Balancing task = {
      {{101, true, 90}, {101, true, 70}}, {{}, {110, 11, false}}, 8000, 1, play};
  const Levels levels = FindBalance(task).value().levels;
  EXPECT_NEAR(levels[0], 30, 4);
  EXPECT_NEAR(levels[1], 30, 3);
}

TEST(BalanceTest, ASurveyFindsTheKeysThatMatter) {
  Rng rng(10);
  const Truth truth = [](const Levels& at) {
    return ScoreOfLead(0.3 + 0.1 * (at[3] - 5) - 0.06 * (at[11] - 5));
  };
  const std::vector<Estimate> effects =
      SurveyKeys(Simulation(std::vector<Dimension>(18, {11, true, 5}), {}, 8000, truth, rng))
          .value();
  EXPECT_GT(effects[3].low, 0.25);
  EXPECT_LT(effects[11].high, -0.1);
  for (const int idle : {0, 7, 17}) EXPECT_NEAR(effects[idle].value, 0, 0.1);
}

class RuleKeys : public testing::Test {
 protected:
  VariedKey Read(const char* key, std::vector<std::string_view> values) const {
    return ReadVariedKey(key, values, *variant_, check_);
  }

  const std::shared_ptr<const Variant> variant_ = LoadVariant("shecs+wounds");
  const RulesCheck check_ = [](const auto& assignments) {
    LoadVariant("shecs+wounds", assignments);
  };
};

TEST_F(RuleKeys, AreWholeOrRealOrListed) {
  const VariedKey armour = Read("Combat.White.Pawn.AC", {" 8 .. 11"});
  EXPECT_THAT(armour.values, ElementsAre("8", "9", "10", "11"));
  EXPECT_EQ(armour.dimension.origin, 2);
  const VariedKey difficulty = Read("setup.difficulty", {"0..1"});
  EXPECT_EQ(difficulty.Assignment(123), "setup.difficulty=0.123");
  EXPECT_EQ(difficulty.dimension.origin, 500);
  const VariedKey health = Read("combat.king.health", {"6", "2"});
  EXPECT_THAT(health.values, ElementsAre("2", "6"));
  EXPECT_EQ(health.dimension.origin, 0.25);
  const VariedKey weapon = Read("combat.pawn.weapon", {"club", "Spear"});
  EXPECT_FALSE(weapon.dimension.ordered);
  EXPECT_THAT(AssignmentsOf(std::vector{armour, weapon}, {0, 1}),
              ElementsAre("combat.white.pawn.ac=8"));
}

TEST_F(RuleKeys, AreRefusedBeforeAnyGame) {
  EXPECT_THAT([&] { Read("combat.pawn.health", {"0..3"}); }, test::Refuses("from 1 to 15"));
  EXPECT_THAT([&] { Read("combat.pawn.ac", {"9..9"}); }, test::Refuses("LOW below HIGH"));
  EXPECT_THAT([&] { Read("combat.pawn.ac", {"1..inf"}); }, test::Refuses("LOW..HIGH"));
  EXPECT_THAT([&] { Read("combat.pawn.acc", {"1..3"}); }, test::Refuses("combat.pawn.ac'"));
  EXPECT_THAT([&] { Read("combat.pawn.ac", {"3", "3"}); }, test::Refuses("twice"));
}

TEST_F(RuleKeys, OfTheGameItselfAreWhitesForAnEvenScore) {
  std::map<std::string, std::string> ranges;
  for (const VariedKey& key : OwnKeys(*variant_, true, check_)) {
    ranges[key.key] = key.values.front() + ".." + key.values.back();
  }
  EXPECT_EQ(ranges.size(), 19U);
  EXPECT_EQ(ranges["setup.difficulty"], "0.25..1");
  EXPECT_EQ(ranges["combat.white.pawn.health"], "1..2");
  EXPECT_EQ(ranges["combat.white.rook.ac"], "8..34");
}

TEST_F(RuleKeys, TargetsNameFiguresOfAStudy) {
  const auto parse = [&](const char* text) { return Target::Parse(text, *variant_); };
  EXPECT_EQ(parse("White_Score = 55 %").Name(), "white_score.adjusted");
  EXPECT_DOUBLE_EQ(parse("white_score=55%").aim.value, 0.55);
  EXPECT_EQ(parse("length=80").aim.tolerance, 8);
  EXPECT_EQ(Target::Parse("survival=0.3", *LoadVariant("pawngeon")).Name(), "survival.floor 5");
  const std::vector<Figure> by_colour = {{Topic::kPieceElo, "white rook", {200, 190, 210}, 50},
                                         {Topic::kPieceElo, "black rook", {100, 90, 110}, 50}};
  EXPECT_EQ(parse("piece_elo.rook=1").ReadingIn(by_colour).value, 150);
  EXPECT_THAT([] { Target::Parse("monster_effects.sword=0", *LoadVariant("pawngeon")); },
              test::Refuses("has no figure"));
  EXPECT_THAT([&] { parse("white_score=50"); }, test::Refuses("40%"));
  EXPECT_THAT([&] { parse("draw=0.1"); }, test::Refuses("'draws'"));
  EXPECT_THAT([&] { parse("piece_elo=100"); }, test::Refuses("piece_elo.NAME"));
  EXPECT_THAT([&] { parse("draws=nan"); }, test::Refuses("FIGURE=VALUE"));
}

}  // namespace
}  // namespace alea
