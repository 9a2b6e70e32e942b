// Matches, studies and reports of a registered game that has no board and no attacks.

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include "alea/core/rules/family.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/search/game_variant.h"
#include "alea/selfplay/match/difficulty.h"
#include "alea/selfplay/records/pgn_export.h"
#include "alea/selfplay/records/record_stats.h"
#include "alea/selfplay/study/report.h"
#include "alea/selfplay/study/study.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using test::Refuses;
using testing::HasSubstr;
using testing::Not;

// The mover rolls a die of two or three sides, numbered from 0, and goes on until it shows 0.
// Whoever takes the last counter wins.
struct Counters {
  struct State {
    int left;
    Player mover;
  };
  struct Action {
    uint32_t sides;
    uint32_t Code() const { return sides; }
    friend bool operator==(Action, Action) = default;
  };
  static constexpr int kMaxActions = 2;
  static constexpr int kMaxFeatures = 1;
  static constexpr int kCounters = 6;

  static State Start(Rng& /*rng*/) { return {kCounters, Player::kWhite}; }
  static Player ToAct(State state) { return state.mover; }
  static Verdict Judge(State state) {
    return state.left == 0 ? Verdict{WinFor(state.mover), "last-counter"} : Verdict{};
  }
  static void LegalActions(State state, FixedList<Action, kMaxActions>& actions) {
    actions.clear();
    for (uint32_t sides = 2; sides <= 3 && state.left > 0; ++sides) actions.push_back({sides});
  }
  static void Outcomes(State /*state*/, Action action, OutcomeList& outcomes) {
    outcomes.Reset(action.sides);
    for (uint32_t face = 0; face < action.sides; ++face) outcomes.Add(Outcome::Rolled(face), 1);
  }
  static void Apply(State& state, Action /*action*/, Outcome outcome) {
    state.left = std::max(0, state.left - outcome.Roll());
    if (outcome.Roll() == 0) state.mover = Opponent(state.mover);
  }
  static uint64_t Hash(State state) { return Mix(1 + 2 * state.left + Index(state.mover)); }
  static int ReversiblePlies(State /*state*/) { return 0; }
  static int Urgency(State /*state*/, Action /*action*/) { return 0; }

  static const Encoding& encoding() {
    static const Encoding counters = {"counters", 1, kCounters + 1, 1, 1};
    return counters;
  }
  static int Features(State state, uint16_t* features) {
    *features = state.left;
    return 1;
  }
  static void PolicyKeys(State /*state*/, std::span<const Action> actions, PolicyKey* keys) {
    std::fill_n(keys, actions.size(), PolicyKey{});
  }

  static State ParseState(std::string_view text) {
    return {text[0] - '0', text[1] == 'w' ? Player::kWhite : Player::kBlack};
  }
  static std::string FormatState(State state) {
    return fmt::format("{}{}", state.left, Name(state.mover));
  }
  static std::string FormatAction(State /*state*/, Action action) {
    return fmt::format("d{}", action.sides);
  }
  static std::string Draw(State state, bool /*colour*/) { return std::string(state.left, 'o'); }
};

class OtherGame : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    RegisterFamily({.setups = {{"counters", ""}}, .compile = [](const VariantRequest&) {
                      return std::make_unique<GameVariant<Counters>>(Counters());
                    }});
  }

  const std::shared_ptr<const Variant> variant_ = LoadVariant("counters");
};

TEST_F(OtherGame, IsStudiedWithItsOwnDrawingsAndRolls) {
  const AgentSpec agent = ParseAgent("mcts:sims=8", *variant_);
  const AgentSpec referee = ParseAgent("minimax:nodes=50", *variant_);
  const Findings findings =
      RunStudy({*variant_, agent, agent, &referee, 60}, {}, [](double) {}).value();
  EXPECT_THAT(
      StudyCsv({&findings, 1}),
      testing::AllOf(HasSubstr("white_score"), HasSubstr("dice_share"), HasSubstr("doubling_elo"),
                     Not(HasSubstr("piece_")), Not(HasSubstr("nan"))));
  EXPECT_THAT(StudyHtml({{&findings, 1}}),
              testing::AllOf(HasSubstr(">oooooo<"), HasSubstr(", rolled at "),
                             Not(HasSubstr("a hit")), Not(HasSubstr("a miss"))));
}

TEST_F(OtherGame, HasNoAttacksToCount) {
  RecordStats stats;
  stats.Add(*variant_, test::PlayGames(*variant_, "random", 1).front());
  EXPECT_GE(stats.plies, 3);
  EXPECT_EQ(stats.attacks + stats.misses, 0);
  const auto chess = LoadVariant("chess");
  stats.Add(*chess, test::PlayGames(*chess, "random", 1).front());
  EXPECT_GT(stats.attacks, 0);
}

TEST_F(OtherGame, HasOnlySoManyReasonsToEnd) {
  RecordStats stats;
  v1::Game game;
  for (int i = 0; i < 1010; ++i) {
    game.set_reason(i == 0 ? std::string(257, 'x') : std::to_string(i));
    stats.Add(*variant_, game);
  }
  EXPECT_EQ(stats.reasons.size(), 1000U);
  EXPECT_EQ(stats.reasons.at("(others)"), 11);
}

TEST_F(OtherGame, IsRefusedByWhatNeedsABoard) {
  const v1::Game game = test::PlayGames(*variant_, "random", 1).front();
  EXPECT_THAT([&] { PgnExporter().Export(*variant_, game); }, Refuses("board games only"));
  EXPECT_THAT([&] { ParseAgent("uci:cmd=true", *variant_); }, Refuses("chess board"));
  EXPECT_THAT([&] { RequireDifficulty(*variant_, "calibrate"); }, Refuses("does not have"));
}

}  // namespace
}  // namespace alea
