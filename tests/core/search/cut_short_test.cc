// What a search may say when its budget, its memory or a stop ends it.

#include <algorithm>
#include <stop_token>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "alea/core/rules/load_variant.h"
#include "alea/core/search/request.h"
#include "alea/tests/support/search.h"

namespace alea {
namespace {

// The last positions of random games that somebody won, where mates and escapes abound.
std::vector<std::unique_ptr<Position>> PositionsNearAWin(const Variant& variant, size_t count) {
  constexpr size_t kLastPlies = 6;
  std::vector<std::unique_ptr<Position>> found;
  for (Rng rng(7); found.size() < count;) {
    std::vector<std::unique_ptr<Position>> game;
    const auto position = variant.Start(rng);
    for (; !position->Judge().IsOver(); test::PlayAtRandom(*position, 1, rng)) {
      game.push_back(position->Clone());
    }
    if (position->Judge().result == Result::kDraw) continue;
    for (size_t i = game.size() - std::min(game.size(), kLastPlies); i < game.size(); ++i) {
      found.push_back(std::move(game[i]));
    }
  }
  return found;
}

// By the textbook search, with no evaluation: 1 or -1 only if that result is certain within
// `plies`.
float WhiteValueWithin(const Variant& variant, const Position& position, int plies,
                       std::vector<size_t> actions = {}) {
  const auto oracle = variant.MakeAgent(
      {.algorithm = MinimaxOptions{.depth = plies, .plain = true}, .heuristic = "uniform"});
  return test::Ask(*oracle, position, {.actions = std::move(actions)}).white_value;
}

// One of every kind of search and of cut, by `turn`.
test::Answer CutShort(const Variant& variant, const Position& position, size_t turn, Rng& rng) {
  const uint64_t nodes = 1 + rng.Below(uint64_t{2} << rng.Below(11));
  SearchConfig config{.budget = {.nodes = nodes},
                      .heuristic = turn % 7 == 0 ? "rollout" : "classic"};
  if (turn % 7 == 0) config.budget.nodes = 1 + nodes % 32;
  const size_t kind = turn % 5;
  if (kind == 1) config.budget.seconds = 1e-7 * static_cast<double>(nodes);
  if (kind == 3) config.algorithm = MctsOptions{.memory_bytes = 256 * nodes};
  if (kind == 4) config.algorithm = MctsOptions{.policy = MctsPolicy::kPuct, .batch = 4};
  std::stop_source stop;
  test::Answer answer;
  const Request request{.lines = rng.Below(3) == 0 ? 3 : 1,
                        .on_lines = [&](const Decision& so_far, std::span<const Line> lines) {
                          answer.lines.assign(lines.begin(), lines.end());
                          if (kind == 2 && 4 * so_far.nodes > nodes) stop.request_stop();
                        }};
  const auto agent = variant.MakeAgent(config);
  dynamic_cast<SearchAgent&>(*agent).Attach(request);
  EXPECT_TRUE(agent->Decide({position, rng, stop.get_token()}, answer));
  return answer;
}

class CutSearch : public testing::TestWithParam<const char*> {};

TEST_P(CutSearch, ReportsOnlyTrueProofsAndNeverPlaysARefutedAction) {
  constexpr int kLongestChecked = 5;
  // Under dice only a king that every attack slays can be lost for certain.
  std::vector<std::string> odds;
  if (std::string_view(GetParam()).ends_with("table")) {
    for (const std::string attacker : {"pawn", "knight", "bishop", "rook", "queen", "king"}) {
      for (const char* defender : {"pawn", "knight", "bishop", "rook", "queen"}) {
        odds.push_back("combat.odds." + attacker + "." + defender + "=0.5");
      }
      odds.push_back("combat.odds." + attacker + ".king=" + (attacker == "rook" ? "0.99" : "1"));
    }
  }
  const auto variant = LoadVariant(GetParam(), odds);
  // A roll averages its outcomes' distances, so the longest line may be longer than the one given.
  const auto is_proven = [&](const Position& position, const Line& line,
                             const std::vector<size_t>& actions) {
    for (int plies = line.plies_to_end; plies <= line.plies_to_end + (odds.empty() ? 0 : 4);
         ++plies) {
      if (WhiteValueWithin(*variant, position, plies, actions) == line.white_value) return true;
    }
    return false;
  };
  Rng rng(1);
  int proofs = 0;
  size_t turn = 0;
  for (const auto& position : PositionsNearAWin(*variant, 1000)) {
    for (int cut = 0; cut < 3; ++cut, ++turn) {
      const test::Answer answer = CutShort(*variant, *position, turn, rng);
      SCOPED_TRACE(position->Text() + ", turn " + std::to_string(turn));
      const Line& best = answer.lines.at(0);
      ASSERT_EQ(best.steps.at(0).action, answer.action);
      const float loss = ValueFor(position->ToAct(), -1);
      for (const Line& line : answer.lines) {
        if (line.plies_to_end == 0 || line.plies_to_end > kLongestChecked) continue;
        ++proofs;
        ASSERT_TRUE(is_proven(*position, line, {line.steps[0].action}));
      }
      // It plays an action that it knows to lose only where every action does, and as soon.
      if (best.white_value == loss && best.plies_to_end > 0 &&
          best.plies_to_end <= kLongestChecked) {
        ASSERT_TRUE(is_proven(*position, best, {}));
      }
    }
  }
  EXPECT_GT(proofs, 100);
}

INSTANTIATE_TEST_SUITE_P(Games, CutSearch, testing::Values("chess960", "shecs", "shecs+table"));

TEST(CutMinimax, DoesNotTakeOneLosingActionForALostGame) {
  const auto chess = LoadVariant("chess");
  const auto position =
      chess->Parse("1rb2b1r/p2pqpp1/n2Ppk2/1pp2nN1/N1P2Pp1/1P5Q/P3P2P/4RBRK b - - 0 23");
  for (uint64_t nodes = 100; nodes <= 3000; nodes += 25) {
    const auto agent = chess->MakeAgent({.budget = {.nodes = nodes}, .heuristic = "classic"});
    EXPECT_LT(test::Ask(*agent, *position, {}, nodes).white_value, 0.99) << nodes;
  }
}

TEST(Quiescence, IsBoundedOnABoardFullOfQueens) {
  const auto variant = LoadVariant("shecs");
  const auto position = variant->Parse("kr6/pp6/qQqQqQqQ/QqQqQqQq/qQqQqQqQ/8/6PP/6RK w - - 0 1");
  const auto agent =
      variant->MakeAgent({.algorithm = MinimaxOptions{.depth = 1}, .heuristic = "classic"});
  EXPECT_LT(test::Ask(*agent, *position).nodes, 200'000);
}

TEST(CutMcts, NarrowsItsChoiceBeforeItsMemoryFillsAndSaysSo) {
  const auto variant = LoadVariant("riisfeldt");
  const auto ask = [&](uint64_t simulations) {
    const auto agent = variant->MakeAgent({.algorithm = MctsOptions{.memory_bytes = 4 << 20},
                                           .budget = {.nodes = simulations},
                                           .heuristic = "classic"});
    return test::Ask(*agent, *StartOf(*variant, 1, 0));
  };
  const test::Answer full = ask(1'000'000);
  EXPECT_TRUE(full.cut_short);
  // Halving among 20 gives each of the last two about a fifth.
  EXPECT_GT(full.reports[full.action].visits, full.nodes / 6);
  EXPECT_FALSE(ask(500).cut_short);
}

TEST(RestrictedSearch, ConsidersOnlyTheActionsGiven) {
  const auto chess = LoadVariant("chess");
  const auto position = chess->Parse("6k1/5ppp/8/8/8/8/7P/R5K1 w - - 0 1");
  const std::vector<size_t> allowed = {*position->FindAction("h2h3"),
                                       *position->FindAction("a1a2")};
  for (const bool is_mcts : {false, true}) {
    SearchConfig config{.budget = {.nodes = 500}, .heuristic = "classic"};
    if (is_mcts) config.algorithm = MctsOptions();
    const auto agent = chess->MakeAgent(config);
    const test::Answer answer = test::Ask(*agent, *position, {.lines = 5, .actions = allowed});
    EXPECT_THAT(allowed, testing::Contains(answer.action));
    EXPECT_EQ(answer.lines.size(), 2);
    EXPECT_EQ(answer.lines[0].steps[0].action, answer.action);
    EXPECT_TRUE(answer.reports.at(answer.action).has_value);
    EXPECT_EQ(position->ActionText(test::Ask(*agent, *position).action), "a1a8");
  }
}

TEST(MateSearch, FindsExactlyTheMatesThatThereAre) {
  const auto variant = LoadVariant("shecs");
  const auto agent = variant->MakeAgent({.heuristic = "classic"});
  int mates = 0;
  for (const auto& position : PositionsNearAWin(*variant, 300)) {
    const float win = ValueFor(position->ToAct(), 1);
    const bool exists = WhiteValueWithin(*variant, *position, 3) == win;
    const Line line = test::Ask(*agent, *position, {.mate = 2}).lines.at(0);
    EXPECT_EQ(line.white_value == win && line.plies_to_end <= 3, exists) << position->Text();
    mates += exists ? 1 : 0;
  }
  EXPECT_GT(mates, 50);
}

}  // namespace
}  // namespace alea
