#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "alea/core/game/game_position.h"
#include "alea/core/game/steps.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/fairy/dice_turn.h"
#include "alea/core/games/fairy/fairy_game.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/conformance.h"

namespace alea::fairy {
namespace {

using Keys = std::vector<std::string>;
using testing::ElementsAre;

class Played {
 public:
  // An empty `start` is the game's own.
  Played(const char* game, const Keys& keys, std::string_view start, std::string_view steps = "")
      : variant_(LoadVariant(game, keys)),
        position_(start.empty() ? StartOf(*variant_, 1, 0) : variant_->Parse(start)) {
    PlaySteps(*position_, steps);
  }

  const Position* operator->() const { return position_.get(); }
  const Position& operator*() const { return *position_; }

  std::set<std::string> Moves() const {
    std::set<std::string> moves;
    for (size_t i = 0; i < position_->Actions().size(); ++i) moves.insert(position_->ActionText(i));
    return moves;
  }

  std::string Ending() const {
    const Verdict verdict = position_->Judge();
    if (!verdict.IsOver()) return "none";
    const char* winner = verdict.result == Result::kWhiteWins ? "white" : "black";
    return fmt::format("{} {}", verdict.result == Result::kDraw ? "draw" : winner, verdict.reason);
  }

 private:
  std::shared_ptr<const Variant> variant_;
  std::unique_ptr<Position> position_;
};

bool IsOrthodox(const Position& position) {
  return dynamic_cast<const GamePosition<chess::ChessGame>*>(&position) != nullptr;
}

TEST(GeneralBoard, CountsAsFairyStockfishDoes) {
  const auto perft = [](const char* game, int depth) { return Played(game, {}, "")->Perft(depth); };
  EXPECT_EQ(perft("capablanca", 4), 805'128);
  EXPECT_EQ(perft("los-alamos", 5), 191'846);
  EXPECT_EQ(perft("gardner", 4), 4'775);
  EXPECT_EQ(perft("shatranj", 4), 68'122);
  EXPECT_EQ(perft("horde", 4), 23'310);
  EXPECT_EQ(perft("racing-kings", 4), 296'242);
  EXPECT_EQ(perft("antichess", 4), 153'299);
  EXPECT_EQ(perft("knightmate", 4), 139'774);
}

TEST(GeneralBoard, LeavesToTheOrthodoxBoardWhatFitsIt) {
  EXPECT_TRUE(IsOrthodox(*Played("chess", {"pieces.knight.moves=N", "goal.stalemate=draw"}, "")));
  EXPECT_TRUE(IsOrthodox(*Played(
      "wounds", {"board.start=4k3/pppppppp/8/8/8/8/8/R3K2R w KQ -", "combat.on_miss=attacker-dies"},
      "")));
  EXPECT_FALSE(IsOrthodox(*Played("chess", {"pieces.knight.moves=NW"}, "")));
}

std::map<std::string, std::string> Successors(const Position& position) {
  std::map<std::string, std::string> found;
  OutcomeList outcomes;
  for (size_t action = 0; action < position.Actions().size(); ++action) {
    position.Outcomes(action, outcomes);
    for (const auto& branch : outcomes) {
      const auto next = position.Clone();
      next->Apply(action, branch.outcome);
      found[position.ActionText(action) + branch.outcome.Suffix()] =
          fmt::format("{} {:.5f}", next->Text(), branch.probability);
    }
  }
  return found;
}

TEST(GeneralBoard, PlaysChessAsTheOrthodoxBoardDoes) {
  for (const char* game :
       {"chess", "chess960+riisfeldt", "d-chess+wounds", "transcendental+xd6h"}) {
    for (const char* key : {"rules.check=respond", "rules.check=move-king", "rules.check=ignore",
                            "combat.on_miss=attacker-dies", "combat.on_miss=attacker-wounded"}) {
      if (game == std::string_view("chess") && key[0] == 'c') continue;
      const auto orthodox = LoadVariant(game, {key, "rules.max_plies=160"});
      const auto general = LoadVariant(game, {key, "rules.max_plies=160", "goal.clock_plies=101"});
      Rng rng(7);
      const auto ours = orthodox->Start(rng);
      const auto theirs = general->Parse(ours->Text());
      ASSERT_FALSE(IsOrthodox(*theirs));
      while (!ours->Judge().IsOver()) {
        const auto successors = Successors(*ours);
        ASSERT_EQ(Successors(*theirs), successors) << game << ' ' << key << ' ' << ours->Text();
        const std::string step = std::next(successors.begin(), rng.Below(successors.size()))->first;
        PlaySteps(*ours, step);
        PlaySteps(*theirs, step);
      }
      EXPECT_EQ(theirs->Judge().result, ours->Judge().result) << ours->Text();
    }
  }
}

TEST(Goals, EndTheGame) {
  EXPECT_EQ(Played("king-of-the-hill", {}, "4k3/8/8/8/8/4K3/8/8 w - -", "e3e4").Ending(),
            "white reached");
  EXPECT_EQ(Played("three-check", {}, "4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 1", "a1a8 e8e7").Ending(),
            "none");
  EXPECT_EQ(
      Played("three-check", {}, "4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 1", "a1a8 e8e7 a8a7").Ending(),
      "white checks");
  EXPECT_EQ(Played("antichess", {}, "8/8/8/8/8/8/p7/R7 w - -", "a1a2").Ending(),
            "black extinction");
  EXPECT_EQ(Played("horde", {}, "8/8/8/8/8/8/kP6/8 b - -", "a2b2").Ending(), "black extinction");
  EXPECT_EQ(Played("shatranj", {}, "7k/8/8/8/8/8/p7/R3K3 w - -", "a1a2 h8h7").Ending(),
            "white extinction");
  EXPECT_EQ(Played("chess", {"goal.stalemate=loss"}, "7k/8/5K2/8/8/8/8/6Q1 w - -", "g1g6").Ending(),
            "white stalemate");
  EXPECT_EQ(
      Played("chess", {"goal.repetitions=2", "goal.repetition=black"}, "", "g1f3 g8f6 f3g1 f6g8")
          .Ending(),
      "black repetition");
}

TEST(Goals, LetBlackDrawARaceByArrivingToo) {
  constexpr const char* kRace = "8/k6K/8/8/8/8/8/8 w - -";
  EXPECT_EQ(Played("racing-kings", {}, kRace, "h7h8").Ending(), "none");
  EXPECT_EQ(Played("racing-kings", {}, kRace, "h7h8 a7a8").Ending(), "draw reached");
  EXPECT_EQ(Played("racing-kings", {}, kRace, "h7h8 a7a6").Ending(), "white reached");
}

TEST(OnMiss, CostsTheAttacker) {
  constexpr const char* kStart = "4k3/8/8/r7/8/8/8/R3K3 w Q - 0 1";
  EXPECT_EQ(Played("wounds", {"combat.on_miss=attacker-dies"}, kStart, "a1a5:0")->Text(),
            "4k3/8/8/r7/8/8/8/4K3 b - - 0 1");
  EXPECT_EQ(Played("wounds", {"combat.on_miss=attacker-wounded"}, kStart, "a1a5:0")->Text(),
            "4k3/8/8/r7/8/8/8/R3K3 b Q - 0 1 damage=a1:1");
  EXPECT_EQ(
      Played("riisfeldt", {"combat.on_miss=attacker-dies"}, "4k3/8/8/8/8/8/4p3/4K3 w - -", "e1e2:0")
          .Ending(),
      "black king-slain");
}

TEST(DiceChess, HasFiftySixRolls) {
  OutcomeList outcomes;
  const Played start("dice-chess", {}, "");
  EXPECT_THAT(start.Moves(), ElementsAre("roll"));
  start->Outcomes(0, outcomes);
  std::map<int, int> rolls;
  for (const auto& branch : outcomes)
    ++rolls[static_cast<int>(std::lround(216 * branch.probability))];
  EXPECT_EQ(rolls, (std::map<int, int>{{1, 6}, {3, 30}, {6, 20}}));
}

TEST(DiceChess, LetsAShortTurnTakeTheKing) {
  const Played before("dice-chess", {}, "k7/8/8/8/8/8/8/R3K3 w - - 0 1 RKK");
  EXPECT_TRUE(before.Moves().contains("a1a8"));
  EXPECT_EQ(Played("dice-chess", {}, before->Text(), "a1a8").Ending(), "white king-slain");
  const Played pawn("dice-chess", {}, "k7/1P6/8/8/8/8/8/4K3 w - - 0 1 PQQ");
  EXPECT_THAT(pawn.Moves(), ElementsAre("b7a8", "b7b8q"));
}

TEST(DiceChess, SpendsTwoDiceOnCastlingAndPassesWithoutAMove) {
  EXPECT_EQ(Played("dice-chess", {}, "k4r2/8/8/8/8/8/7P/4K2R w K - 0 1 PRK", "e1g1")->Text(),
            "k4r2/8/8/8/8/8/7P/5RK1 w - - 1 1 P");
  EXPECT_THAT(Played("dice-chess", {}, "", "roll:BRQ").Moves(), ElementsAre("pass"));
  EXPECT_EQ(Played("dice-chess", {"turn.moves=one"}, "", "roll:PNQ g1f3")->ToAct(), Player::kBlack);
}

TEST(DiceChess, HasStalemateOnlyWhereThatDecides) {
  constexpr const char* kStuck = "8/8/8/8/p7/P7/8/7n w - - 0 1 -";
  EXPECT_EQ(Played("antichess", {"turn.dice=2"}, kStuck).Ending(), "white stalemate");
  EXPECT_EQ(Played("antichess", {"turn.dice=2", "goal.stalemate=draw"}, kStuck).Ending(), "none");
}

// Whether the side to act can win in this turn.
bool CanWin(const FairyGame& game, const State& state) {
  Actions actions;
  game.LegalActions(state, actions);
  return std::ranges::any_of(actions, [&](Action action) {
    OutcomeList outcomes;
    game.Outcomes(state, action, outcomes);
    State next = state;
    game.Apply(next, action, outcomes[0].outcome);
    return next.mover == state.mover ? CanWin(game, next) : next.Royal(next.mover) == kNoSquare;
  });
}

TEST(DiceChess, KnowsTheRiskToTheKing) {
  const Played played("dice-chess", {}, "");
  const FairyGame& game = test::GameOf<FairyGame>(*played);
  for (const char* text : {"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 -",
                           "r1bqk2r/ppp2ppp/2n5/3p4/2B1N3/8/PPPP1PPP/R1BQK2R w KQkq - 0 1 -",
                           "6k1/1P3ppp/8/8/8/8/8/4K2R w K - 0 1 -"}) {
    const State state = game.ParseState(text);
    float risk = 0;
    for (const auto& branch : game.rules().roll) {
      State rolled = state;
      game.Apply(rolled, Action(ActionKind::kRoll), branch.outcome);
      risk += CanWin(game, rolled) ? branch.probability : 0;
    }
    EXPECT_NEAR(RiskToRoyal(game.rules(), state, Player::kBlack), risk, 1e-5) << text;
  }
}

}  // namespace
}  // namespace alea::fairy
