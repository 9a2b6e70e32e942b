#include "alea/core/games/chess/tactics.h"

#include <vector>

#include <gtest/gtest.h>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/chess/classic.h"
#include "alea/core/rules/load_variant.h"

namespace alea::chess {
namespace {

const GamePosition<ChessGame>& OnBoard(const Position& position) {
  return static_cast<const GamePosition<ChessGame>&>(position);
}

int Gain(const char* game, const char* fen, const char* action) {
  const auto variant = LoadVariant(game);
  const auto position = variant->Parse(fen);
  const auto& board = OnBoard(*position);
  return board.game().ExchangeGain(board.state(), board.actions()[*position->FindAction(action)]);
}

TEST(TacticsTest, AnExchangeSeesPiecesBehindOthers) {
  EXPECT_EQ(Gain("chess", "3r3k/8/8/3p4/8/8/3R4/K7 w - -", "d2d5"), 100 - 500);
  EXPECT_EQ(Gain("chess", "3r3k/8/8/3p4/8/8/3R4/K2R4 w - -", "d2d5"), 100);
  EXPECT_EQ(Gain("chess", "8/8/4k3/3p4/8/8/3R4/K2R4 w - -", "d2d5"), 100);
  EXPECT_EQ(Gain("chess", "7k/8/4p3/8/8/8/3R4/K7 w - -", "d2d5"), -500);
}

TEST(TacticsTest, AnExchangeWeighsTheOdds) {
  // The queen takes a pawn at 9/10, and a pawn takes her at only 1/10.
  constexpr const char* kGuarded = "7k/8/4p3/3p4/8/8/3Q4/K7 w - -";
  EXPECT_EQ(Gain("chess", kGuarded, "d2d5"), 100 - 950);
  EXPECT_NEAR(Gain("riisfeldt", kGuarded, "d2d5"), 0.9 * (100 - 0.1 * 950), 1);
}

State Flipped(const State& state) {
  State flipped;
  for (const Square square : Squares(state.Occupied())) {
    const Piece piece = state.squares[square];
    flipped.Put(square ^ 56, Piece(Opponent(piece.owner()), piece.type(), piece.damage()));
  }
  flipped.mover = Opponent(state.mover);
  return flipped;
}

void CheckHooks(const GamePosition<ChessGame>& position) {
  const ChessGame& game = position.game();
  const State& state = position.state();
  std::vector<Action> expected;
  for (const Action action : position.actions()) {
    if (IsAttack(state, action) || action.IsPromotion()) {
      expected.push_back(action);
    } else if (ChessGame::Checks(state)(action)) {
      State next = state;
      game.Apply(next, action, Outcome::None());
      ASSERT_NE(next.checkers, 0U) << position.Text();
    }
  }
  Actions urgent;
  game.UrgentActions(state, urgent);
  ASSERT_TRUE(std::ranges::equal(urgent, expected)) << position.Text();
  const Classic classic(game);
  ASSERT_EQ(classic.WhiteValue(state), -classic.WhiteValue(Flipped(state))) << position.Text();
  ASSERT_LT(std::abs(classic.WhiteValue(state)), 1);
}

TEST(TacticsTest, HooksAgreeWithTheRulesAndClassicHasNoColour) {
  for (const char* check : {"rules.check=respond", "rules.check=move-king", "rules.check=ignore"}) {
    for (const char* game : {"chess960", "shecs+riisfeldt", "transcendental+xd6h"}) {
      const auto variant = LoadVariant(game, {check});
      Rng rng(1);
      OutcomeList outcomes;
      for (int index = 0; index < 20; ++index) {
        for (const auto position = variant->Start(rng); !position->Judge().IsOver();) {
          ASSERT_NO_FATAL_FAILURE(CheckHooks(OnBoard(*position)));
          const size_t action = rng.Below(position->Actions().size());
          position->Outcomes(action, outcomes);
          position->Apply(action, outcomes[outcomes.Roll(rng)].outcome);
        }
      }
    }
  }
}

}  // namespace
}  // namespace alea::chess
