#include <map>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "alea/core/game/steps.h"
#include "alea/core/games/chess/back_ranks.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/text.h"
#include "alea/tests/support/helpers.h"

namespace alea::chess {
namespace {

using testing::HasSubstr;

// How often each value of `key(position's text)` comes up.
template <typename Key>
std::vector<double> CountStarts(const Variant& variant, int samples, Key key) {
  std::map<std::string, double> seen;
  for (int index = 0; index < samples; ++index) ++seen[key(StartOf(variant, 3, index)->Text())];
  std::vector<double> counts;
  counts.reserve(seen.size());
  for (const auto& [value, count] : seen) counts.push_back(count);
  return counts;
}

std::string WhiteRank(const std::string& fen) { return fen.substr(35, 8); }
std::string BlackRank(const std::string& fen) { return fen.substr(0, 8); }

TEST(Setups, EveryRankIsEquallyLikely) {
  for (const auto& [game, ranks] : std::map<std::string, int>{{"chess960", 960},
                                                              {"double-chess960", 960},
                                                              {"transcendental", 2880},
                                                              {"d-chess", 2880}}) {
    for (const auto side : {WhiteRank, BlackRank}) {
      EXPECT_TRUE(test::FitsDistribution(CountStarts(*LoadVariant(game), 20 * ranks, side),
                                         std::vector<double>(ranks, 1)))
          << game;
    }
  }
}

TEST(Setups, TheTwoSidesAreIndependent) {
  const auto queens = [](const std::string& fen) {
    return fmt::format("{}{}", WhiteRank(fen).find('Q'), BlackRank(fen).find('q'));
  };
  for (const char* game : {"double-chess960", "transcendental"}) {
    EXPECT_TRUE(test::FitsDistribution(CountStarts(*LoadVariant(game), 10'000, queens),
                                       std::vector<double>(64, 1)));
  }
}

TEST(Chess960, NumbersAndDiceGiveEachRankOnce) {
  std::set<BackRank> numbered;
  std::set<BackRank> rolled;
  for (int n = 0; n < kChess960Ranks; ++n) {
    numbered.insert(Chess960Rank(n));
    rolled.insert(Chess960Rank({n % 4 + 1, n / 4 % 4 + 1, n / 16 % 6 + 1, n / 96 + 1}));
  }
  EXPECT_EQ(numbered.size(), 960U);
  EXPECT_EQ(rolled, numbered);
  const auto rank_with = [](const std::string& key) {
    return WhiteRank(StartOf(*LoadVariant("chess960", {key}), 0, 0)->Text());
  };
  EXPECT_EQ(rank_with("setup.number=518"), "RNBQKBNR");
  EXPECT_EQ(rank_with("setup.number=0"), "BBQNNRKR");
  EXPECT_EQ(rank_with("setup.dice=2,2,5,10"), "RNBBKRQN");
}

TEST(Shecs, TheBestAndWorstOfThreeHaveTheirWeights) {
  // In the order of their letters: B, N, P, Q, R.
  const std::vector<double> best = {296, 152, 64, 331, 488};
  const std::vector<double> worst = {98, 218, 988, 1, 26};
  const auto hardest = LoadVariant("shecs", {"setup.difficulty=1"});
  const auto a8 = [](const std::string& fen) { return fen.substr(0, 1); };
  const auto a1 = [](const std::string& fen) { return fen.substr(35, 1); };
  EXPECT_TRUE(test::FitsDistribution(CountStarts(*hardest, 20'000, a8), best));
  EXPECT_TRUE(test::FitsDistribution(CountStarts(*hardest, 20'000, a1), worst));
  std::vector<double> mixed(5);
  for (size_t i = 0; i < mixed.size(); ++i) mixed[i] = 0.7 * worst[i] + 0.3 * best[i];
  EXPECT_TRUE(test::FitsDistribution(
      CountStarts(*LoadVariant("shecs", {"setup.difficulty=0.7"}), 20'000, a1), mixed));
}

TEST(Shecs, NearestFollowsThePoints) {
  const auto a8 = [](const std::string& fen) { return fen.substr(0, 1); };
  EXPECT_TRUE(test::FitsDistribution(
      CountStarts(*LoadVariant("shecs-nearest", {"setup.difficulty=1"}), 20'000, a8),
      std::vector<double>{1, 1, 2, 2, 3}));
  // At one half there is never a queen.
  EXPECT_TRUE(test::FitsDistribution(CountStarts(*LoadVariant("shecs-nearest"), 20'000, a8),
                                     std::vector<double>{2, 2, 4, 1}));
}

double ShareOfMatesInOne(const Variant& variant) {
  constexpr int kStarts = 4000;
  int mates = 0;
  OutcomeList outcomes;
  for (int index = 0; index < kStarts; ++index) {
    const auto start = StartOf(variant, 1, index);
    bool mate = false;
    for (size_t action = 0; action < start->Actions().size(); ++action) {
      const auto next = start->Clone();
      next->Outcomes(action, outcomes);
      next->Apply(action, outcomes[0].outcome);
      mate = mate || next->Judge().result == Result::kWhiteWins;
    }
    mates += mate ? 1 : 0;
  }
  return static_cast<double>(mates) / kStarts;
}

TEST(Shecs, MatesInOneCanBeRedrawn) {
  EXPECT_NEAR(ShareOfMatesInOne(*LoadVariant("shecs")), 0.02, 0.01);
  EXPECT_EQ(ShareOfMatesInOne(*LoadVariant("shecs", {"setup.redraw_mates=true"})), 0);
}

TEST(Swaps, ThereAreAlwaysNineteen) {
  const auto variant = LoadVariant("d-chess");
  for (int index = 0; index < 200; ++index) {
    const auto position = StartOf(*variant, 1, index);
    PlaySteps(*position, index % 2 == 0 ? "keep" : "exchange");
    EXPECT_EQ(position->Actions().size(), 19U + 1);
    PlaySteps(*position, "pass");
    EXPECT_THAT(position->Text(), testing::EndsWith(" w - - 0 1"));
  }
}

TEST(Book, DrawsEvenlyAndSkipsFinishedPositions) {
  const test::TempFolder folder;
  const std::string book = folder.Write("book.pgn",
                                        "1. e4 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n"
                                        "1. d4 d5 *\n\n1. e5 *\n");
  const auto variant = LoadVariant("book", {"setup.file=" + book});
  EXPECT_THAT(variant->warnings(),
              testing::ElementsAre(HasSubstr("game 4"), HasSubstr("1 finished")));
  EXPECT_TRUE(test::FitsDistribution(
      CountStarts(*variant, 2000, [](std::string fen) { return fen; }), std::vector<double>{1, 1}));
  const auto stored = LoadStoredVariant(variant->rules().toml, "a record");
  EXPECT_THAT([&] { StartOf(*stored, 1, 0); }, test::Refuses("setup.file"));
}

}  // namespace
}  // namespace alea::chess
