#include "alea/selfplay/match/match.h"

#include <cmath>
#include <filesystem>

#include <gmock/gmock.h>

#include "alea/core/game/board_view.h"
#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/referee.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using Kind = EngineView::Kind;

class MatchTest : public testing::Test {
 protected:
  Match Plan(const std::filesystem::path& folder, int threads = 1) const {
    return {*variant_, first_, second_, 24, 7, threads, &referee_, folder};
  }

  static std::vector<v1::Game> GamesIn(const std::filesystem::path& folder) {
    std::vector<v1::Game> games;
    GameReader reader(RecordFilesUnder(folder));
    while (const v1::Game* game = reader.Next()) games.push_back(*game);
    return games;
  }

  const std::shared_ptr<const Variant> variant_ = LoadVariant("shecs+riisfeldt");
  const AgentSpec first_ = ParseAgent("mcts:sims=16,eval=material", *variant_);
  const AgentSpec second_ = ParseAgent("mcts:sims=8,eval=material", *variant_);
  const AgentSpec referee_ = ParseAgent("mcts:sims=4,eval=material", *variant_);
  const test::TempFolder temp_;
};

TEST_F(MatchTest, PlaysEachStartFromBothSides) {
  const MatchScore score = PlayMatch(Plan(temp_.path(), 2), {});
  const std::vector<v1::Game> games = GamesIn(temp_.path());
  ASSERT_EQ(games.size(), 24);
  double points = 0;
  for (size_t i = 0; i < games.size(); i += 2) {
    EXPECT_EQ(games[i].start(), games[i + 1].start());
    EXPECT_EQ(games[i].white().agent(), first_.text);
    EXPECT_EQ(games[i + 1].black().agent(), first_.text);
    points += WhitePointsOf(games[i]) + 1 - WhitePointsOf(games[i + 1]);
  }
  EXPECT_NE(games[0].start(), games[2].start());
  EXPECT_DOUBLE_EQ(score.score, points / 24);
}

TEST_F(MatchTest, PlaysOnlyTheGamesThatAreMissing) {
  const MatchScore whole = PlayMatch(Plan(temp_.path() / "whole"), {});
  const std::filesystem::path gaps = temp_.path() / "gaps";
  RecordWriter writer(NewRecordFile(gaps, "games-00000.alea"));
  for (const v1::Game& game : GamesIn(temp_.path() / "whole")) {
    if (game.index() < 5 || game.index() % 3 == 0) writer.Add(variant_->rules(), game);
  }
  writer.Sync();
  const MatchScore resumed = PlayMatch(Plan(gaps, 3), {});
  EXPECT_EQ(GamesIn(gaps).size(), 24);
  EXPECT_EQ(resumed.wins, whole.wins);
  EXPECT_EQ(resumed.luck.adjusted.low, whole.luck.adjusted.low);
}

TEST_F(MatchTest, JudgesAnotherRefereesGamesAgain) {
  const MatchScore whole = PlayMatch(Plan({}), {});
  const AgentSpec earlier = ParseAgent("minimax:depth=1,eval=classic", *variant_);
  Match begun = Plan(temp_.path());
  begun.referee = &earlier;
  EXPECT_NE(PlayMatch(begun, {}).luck.adjusted.low, whole.luck.adjusted.low);
  EXPECT_EQ(PlayMatch(Plan(temp_.path()), {}).luck.adjusted.low, whole.luck.adjusted.low);
  EXPECT_EQ(GamesIn(temp_.path()).size(), 24);
}

TEST_F(MatchTest, RefusesTheFolderOfAnotherMatch) {
  PlayMatch(Plan(temp_.path()), {});
  Match other = Plan(temp_.path());
  other.referee = nullptr;
  EXPECT_THAT([&] { PlayMatch(other, {}); }, test::Refuses("another referee"));
  other.seed = 8;
  EXPECT_THAT([&] { PlayMatch(other, {}); }, test::Refuses("another seed"));
  const Match swapped = {*variant_, second_, first_, 24, 7, 1, &referee_, temp_.path()};
  EXPECT_THAT([&] { PlayMatch(swapped, {}); }, test::Refuses("the agent"));
}

TEST_F(MatchTest, GoesOnOnlyWithTheEvaluatorThatItsGamesName) {
  const auto variant = LoadVariant("riisfeldt", {"rules.check=ignore"});
  AgentSpec agent = ParseAgent("minimax:depth=1", *variant);
  const auto play = [&](const char* folder) {
    return PlayMatch({*variant, agent, agent, 2, 7, 1, nullptr, temp_.path() / folder}, {});
  };
  play("named");
  RecordWriter writer(NewRecordFile(temp_.path() / "unnamed", "games-00000.alea"));
  for (v1::Game game : GamesIn(temp_.path() / "named")) {
    EXPECT_EQ(game.white().evaluator(), "classic");
    game.mutable_white()->clear_evaluator();
    game.mutable_black()->clear_evaluator();
    writer.Add(variant->rules(), game);
  }
  writer.Sync();
  for (const char* folder : {"named", "unnamed"}) {
    EXPECT_EQ(play(folder).games(), 2);
    EXPECT_EQ(GamesIn(temp_.path() / folder).size(), 2);
  }
  agent.evaluator = "material";
  EXPECT_THAT([&] { play("named"); }, test::Refuses("the evaluator 'classic'"));
}

TEST_F(MatchTest, RefusesToHoldEndlessGamesBehindAGap) {
  Match match = Plan(temp_.path());
  match.games = 1000;
  match.referee = nullptr;
  RecordWriter writer(NewRecordFile(temp_.path(), "games-00000.alea"));
  v1::Game game;
  game.set_seed(match.seed);
  game.mutable_actions()->Resize(100'000, UINT32_MAX);
  game.mutable_outcomes()->Resize(100'000, UINT32_MAX);
  game.mutable_white()->set_agent(first_.text);
  game.mutable_black()->set_agent(second_.text);
  for (uint64_t index = 2; index < 600; index += 2) {
    game.set_index(index);
    game.set_start(StartOf(*variant_, match.seed, index / 2)->Text());
    writer.Add(variant_->rules(), game);
  }
  writer.Sync();
  EXPECT_THAT([&] { PlayMatch(match, {}); }, test::Refuses("lacks game 0", "256 MiB"));
}

TEST_F(MatchTest, LuckIsTheValueOfWhatHappenedLessTheMean) {
  // The queen slays the king at 3/8. After a miss, the judge sees an even game.
  const AgentSpec judge = ParseAgent("minimax:depth=1,plain=true,eval=uniform", *variant_);
  const std::unique_ptr<Position> position = variant_->Parse("k7/8/8/8/8/8/8/Q6K w - - 0 1");
  for (const auto& [step, luck] : {std::pair{"a1a8:1", 5.0 / 16}, {"a1a8:0", -3.0 / 16}}) {
    v1::Game game;
    game.set_start(position->Text());
    AppendStep(*position, ParseStep(*position, step), game);
    FinishGame({Result::kWhiteWins, luck > 0 ? "king-slain" : kRecordedReason}, game);
    Referee(*variant_, judge).Annotate(game);
    EXPECT_DOUBLE_EQ(WhiteLuckOf(game), luck);
  }
}

TEST(RefereeTest, RefusesLuckThatNoGameCouldHave) {
  v1::Game game;
  game.add_actions(0);
  game.add_tags()->set_name("WhiteLuck");
  for (const char* luck : {"1e300", "nan", "much"}) {
    game.mutable_tags(0)->set_value(luck);
    EXPECT_THAT([&] { WhiteLuckOf(game); }, test::Refuses(luck, "WhiteLuck"));
  }
}

TEST_F(MatchTest, TheDefaultRefereeNamesAModelAsItsPlayerDoes) {
  const std::string model = std::filesystem::relative(
      temp_.Write("net.safetensors", test::RandomModel(*variant_, 1).Serialize()));
  const AgentSpec random = ParseAgent("random", *variant_);
  const AgentSpec player = ParseAgent("mcts:eval=" + model, *variant_);
  EXPECT_THAT(DefaultReferee({&random, &player}, *variant_).Text(), testing::EndsWith('=' + model));
}

EngineView::Shown View(std::string_view game, std::string_view position,
                       EngineView::Limits limits = {}) {
  const std::shared_ptr<const Variant> variant = LoadVariant(game);
  return variant->As<EngineView>()->Show(*variant->Parse(position), limits);
}

TEST(EngineViewTest, ShowsOnlyWhatChessAllows) {
  EXPECT_EQ(View("wounds", "4k3/8/8/8/8/8/8/R3K3 w Q - 3 9 damage=a1:1").fen,
            "4k3/8/8/8/8/8/8/R3K3 w Q - 3 9");
  EXPECT_EQ(View("riisfeldt", "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1").kind, Kind::kMated);
  EXPECT_EQ(View("riisfeldt", "4k3/8/3N1N2/8/8/8/8/4R1K1 b - - 0 1").kind, Kind::kUnfit);
  EXPECT_EQ(View("shecs", "4k3/8/8/8/8/8/8/P3K3 w - - 0 1").kind, Kind::kUnfit);
  const std::string_view queens = "4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - - 0 1";
  EXPECT_EQ(View("shecs", queens).kind, Kind::kUnfit);
  EXPECT_EQ(View("shecs", queens, {.any_army = true}).fen, queens);
  const std::string_view odd_castling = "4k3/8/8/8/8/8/8/1K5R w K - 0 1";
  EXPECT_EQ(View("chess960", odd_castling).fen, "4k3/8/8/8/8/8/8/1K5R w - - 0 1");
  EXPECT_EQ(View("chess960", odd_castling, {.chess960 = true}).fen, odd_castling);
}

TEST(EngineViewTest, AttacksTheKingWithTheBestOdds) {
  const std::shared_ptr<const Variant> variant = LoadVariant("riisfeldt");
  const std::unique_ptr<Position> position = variant->Parse("4k3/3P4/8/7Q/8/8/8/4R1K1 w - - 0 1");
  const EngineView::Shown view = variant->As<EngineView>()->Show(*position, {});
  ASSERT_EQ(view.kind, Kind::kKingAttack);
  EXPECT_EQ(position->ActionText(view.action), "h5e8");
}

}  // namespace
}  // namespace alea
