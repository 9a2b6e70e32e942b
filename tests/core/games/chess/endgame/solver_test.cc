#include "alea/core/games/chess/endgame/solver.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"

namespace alea::endgame {
namespace {

using test::Refuses;

class Solved {
 public:
  explicit Solved(std::string_view game, const std::vector<std::string>& overrides = {},
                  SolverOptions options = {})
      : variant_(LoadVariant(game, overrides)), solver_(*variant_, std::move(options)) {}

  std::unique_ptr<Position> Parse(std::string_view fen) const { return variant_->Parse(fen); }
  Solution Solve(const Position& position) { return solver_.Solve(position); }
  float Value(std::string_view fen) { return Solve(*Parse(fen)).white_value; }

  // Both sides follow the tables. Returns the plies until the game ends.
  int PlayOut(Position& position) {
    int plies = 0;
    OutcomeList outcomes;
    for (; !position.Judge().IsOver(); ++plies) {
      const size_t best = *Solve(position).best;
      position.Outcomes(best, outcomes);
      position.Apply(best, outcomes.back().outcome);
    }
    return plies;
  }

 private:
  std::shared_ptr<const Variant> variant_;
  Solver solver_;
};

TEST(SolverTest, KnowsOrthodoxEndings) {
  Solved chess("chess");
  EXPECT_EQ(chess.Value("8/8/8/4k3/8/8/8/KR6 b - - 0 1"), 1);
  EXPECT_EQ(chess.Value("8/8/8/8/8/8/6kR/K7 b - - 0 1"), 0);
  EXPECT_EQ(chess.Value("8/8/8/4k3/8/8/8/KB6 w - - 0 1"), 0);
  // The opposition decides, for either colour and on either wing.
  EXPECT_EQ(chess.Value("8/4k3/8/4K3/4P3/8/8/8 w - - 0 1"), 0);
  EXPECT_EQ(chess.Value("8/4k3/8/4K3/4P3/8/8/8 b - - 0 1"), 1);
  EXPECT_EQ(chess.Value("8/8/8/2p5/2k5/8/2K5/8 w - - 0 1"), -1);
  EXPECT_EQ(chess.Value("7k/8/7K/7P/8/8/8/8 b - - 0 1"), 0);

  // A queen would stalemate.
  const auto position = chess.Parse("8/k1P5/8/K7/8/8/8/8 w - - 0 1");
  const Solution solution = chess.Solve(*position);
  EXPECT_EQ(solution.action_white_values[*position->FindAction("c7c8q")], 0);
  EXPECT_EQ(solution.action_white_values[*position->FindAction("c7c8r")], 1);
}

TEST(SolverTest, CountsTheClockAndLetsMateOutrankIt) {
  Solved chess("chess");
  // Mate in two, which is three plies.
  EXPECT_EQ(chess.Value("k7/8/2K5/8/8/8/8/7R w - - 97 60"), 1);
  EXPECT_EQ(chess.Value("k7/8/2K5/8/8/8/8/7R w - - 98 60"), 0);
}

TEST(SolverTest, BestActionsMakeProgress) {
  Solved chess("chess");
  const auto position = chess.Parse("8/8/8/4k3/8/8/8/KR6 w - - 0 1");
  // No mate with a rook takes more than 16 moves.
  EXPECT_LE(chess.PlayOut(*position), 31);
  EXPECT_EQ(position->Judge().result, Result::kWhiteWins);
}

// A root's value is computed from its actions, so this compares each table entry with the next.
void ExpectConsistentGames(Solved& solved, std::string_view fen) {
  Rng rng(5);
  OutcomeList outcomes;
  for (int game = 0; game < 10; ++game) {
    for (const auto position = solved.Parse(fen); !position->Judge().IsOver();) {
      const size_t action = rng.Below(position->Actions().size());
      position->Outcomes(action, outcomes);
      float mean = 0;
      for (const Branch& branch : outcomes) {
        const auto next = position->Clone();
        next->Apply(action, branch.outcome);
        mean += branch.probability * solved.Value(next->Text());
      }
      ASSERT_NEAR(solved.Solve(*position).action_white_values[action], mean, 1e-5)
          << position->Text() << " " << position->ActionText(action);
      position->Apply(action, outcomes[outcomes.Roll(rng)].outcome);
    }
  }
}

TEST(SolverTest, PawnTableAgreesWithItselfUnderChance) {
  Solved solved("shecs+riisfeldt", {}, {.threads = 2});
  ExpectConsistentGames(solved, "5p2/8/8/3k4/8/4K3/8/8 w - - 0 1");
}

TEST(SolverTest, TellsAttacksFromBehindApart) {
  std::vector<std::string> keys = {"combat.black.bishop.attack=12", "combat.white.king.ac=14"};
  for (const char* piece : {"knight", "rook", "queen", "king"}) {
    keys.push_back(fmt::format("combat.{}.health=1", piece));
  }
  Solved solved("wounds", keys);
  ExpectConsistentGames(solved, "8/8/2b5/3k4/8/8/4K3/8 w - - 0 1");
}

TEST(SolverTest, KeepsTablesAndRepairsADamagedOne) {
  constexpr std::string_view kWon = "8/8/8/4k3/8/8/8/KQ6 w - - 0 1";
  const test::TempFolder folder;
  std::vector<std::string> warnings;
  const SolverOptions options = {
      .cache = folder.path(), .warn = [&](std::string_view text) { warnings.emplace_back(text); }};
  EXPECT_EQ(Solved("chess", {}, options).Value(kWon), 1);
  const std::filesystem::path file = std::filesystem::directory_iterator(folder.path())->path();
  const auto written = std::filesystem::last_write_time(file);
  EXPECT_EQ(Solved("chess", {}, options).Value(kWon), 1);
  EXPECT_EQ(std::filesystem::last_write_time(file), written);
  EXPECT_THAT(warnings, testing::IsEmpty());

  std::fstream(file).seekp(-2, std::ios::end).put('x');
  EXPECT_EQ(Solved("chess", {}, options).Value(kWon), 1);
  EXPECT_EQ(Solved("chess", {}, options).Value(kWon), 1);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("damaged")));

  // Other rules get a file of their own.
  EXPECT_EQ(Solved("chess", {"rules.check=ignore"}, options).Value(kWon), 1);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(SolverTest, RefusesWhatItCannotSolve) {
  EXPECT_THAT([] { Solved("xd6h"); }, Refuses("health 1", "pawn"));
  EXPECT_THAT([] { Solved("pawngeon-room"); }, Refuses("board games"));
  Solved chess("chess");
  EXPECT_THAT([&] { chess.Value("8/8/8/4k3/8/8/8/KBN5 w - -"); }, Refuses("3 men", "has 4"));
  EXPECT_THAT([&] { chess.Value("4k3/8/8/8/8/8/8/4K2R w K -"); }, Refuses("castle"));
}

}  // namespace
}  // namespace alea::endgame
