// Pig, the dice game that John Scarne described in 1945, as a game for Alea. Roll a die as often as
// you dare, adding to your turn's total. A 1 loses that total, and holding banks it. Either ends
// the turn, and the first to reach the goal wins.

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/rules/family.h"
#include "alea/core/search/game_variant.h"
#include "alea/tools/cli/program.h"

namespace {

using alea::Player;

constexpr int kMaxGoal = 100;

class Pig {
 public:
  struct State {
    Player mover = Player::kWhite;
    // The mover's score, and the other player's.
    int own = 0;
    int other = 0;
    int turn = 0;
  };

  struct Action {
    bool rolls;
    uint32_t Code() const { return rolls ? 0 : 1; }
    bool operator==(const Action&) const = default;
  };

  static constexpr int kMaxActions = 2;

  explicit Pig(int goal) : goal_(goal) {}

  // The rules.

  static State Start(alea::Rng& /*rng*/) { return {}; }
  static Player ToAct(const State& state) { return state.mover; }

  alea::Verdict Judge(const State& state) const {
    if (state.own + state.turn < goal_) return {};
    return {alea::WinFor(state.mover), "goal"};
  }

  void LegalActions(const State& state, alea::FixedList<Action, kMaxActions>& actions) const {
    actions.clear();
    if (Judge(state).IsOver()) return;
    actions.push_back({.rolls = true});
    if (state.turn > 0) actions.push_back({.rolls = false});
  }

  static void Outcomes(const State& /*state*/, Action action, alea::OutcomeList& outcomes) {
    if (!action.rolls) return outcomes.SetCertain(alea::Outcome::None());
    outcomes.Reset(6);
    for (int face = 1; face <= 6; ++face) outcomes.Add(alea::Outcome::Rolled(face), 1);
  }

  static void Apply(State& state, Action action, alea::Outcome outcome) {
    if (action.rolls && outcome.Roll() > 1) {
      state.turn += outcome.Roll();
    } else {
      const int banked = state.own + (action.rolls ? 0 : state.turn);
      state = {.mover = alea::Opponent(state.mover), .own = state.other, .other = banked};
    }
  }

  // What search asks. Pig has no draw by repetition, and no captures to follow.

  static uint64_t Hash(const State& state) {
    return alea::Mix(alea::Index(state.mover) + 2 * (state.own + 128 * state.other) +
                     32768 * state.turn + 1);
  }
  static int ReversiblePlies(const State& /*state*/) { return 0; }
  static int Urgency(const State& /*state*/, Action /*action*/) { return 0; }

  // What the net sees: each of the three numbers in steps, so that near ones look alike.

  static constexpr int kStep = 2;
  static constexpr int kSteps = kMaxGoal / kStep;
  static constexpr int kMaxFeatures = 3 * kSteps;

  static const alea::Encoding& encoding() {
    static const alea::Encoding encoding{
        .name = "pig", .features = kMaxFeatures, .slots = 2, .classes = 1};
    return encoding;
  }

  int Features(const State& state, uint16_t* features) const {
    const std::array numbers = {goal_ - state.own - state.turn, goal_ - state.other, state.turn};
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      for (int step = 0; step < std::min(numbers[i] / kStep, kSteps); ++step) {
        features[count++] = static_cast<uint16_t>(i * kSteps + step);
      }
    }
    return count;
  }

  static void PolicyKeys(const State& /*state*/, std::span<const Action> actions,
                         alea::PolicyKey* keys) {
    for (const Action action : actions) *keys++ = {static_cast<uint16_t>(action.Code()), 0};
  }

  // Text. "black 40 25 8" has Black to act, with 40 against 25, and 8 in this turn.

  State ParseState(std::string_view text) const {
    const std::vector<std::string_view> words = alea::Words(text);
    if (words.size() != 4 || (words[0] != "white" && words[0] != "black")) {
      throw alea::InputError("{} is not a position like 'black 40 25 8'", alea::Quoted(text));
    }
    const auto number = [](std::string_view word, int most) {
      const int value = alea::ParseNumber<int>(word).value_or(-1);
      if (value >= 0 && value <= most) return value;
      throw alea::InputError("{} is not a score from 0 to {}", alea::Quoted(word), most);
    };
    return {words[0] == "white" ? Player::kWhite : Player::kBlack, number(words[1], goal_ - 1),
            number(words[2], goal_ - 1), number(words[3], goal_ + 5)};
  }

  static std::string FormatState(const State& state) {
    return fmt::format("{} {} {} {}", Name(state.mover), state.own, state.other, state.turn);
  }
  static std::string FormatAction(const State& /*state*/, Action action) {
    return action.rolls ? "roll" : "hold";
  }
  static std::string Draw(const State& state, bool /*colour*/) {
    return fmt::format("{} has {} + {} against {}\n", Name(state.mover), state.own, state.turn,
                       state.other);
  }

 private:
  int goal_;
};

std::unique_ptr<alea::Variant> Compile(const alea::VariantRequest& request) {
  const auto goal = request.settings.Int("rules.goal", kMaxGoal, 2, kMaxGoal);
  return std::make_unique<alea::GameVariant<Pig>>(Pig(static_cast<int>(goal)));
}

}  // namespace

int main(int argc, char** argv) {
  alea::RegisterFamily({.setups = {{"pig", "roll or hold, up to rules.goal"}}, .compile = Compile});
  return alea::cli::Main(argc, argv);
}
