#include "alea/core/game/outcome_text.h"
#include "alea/core/util/error.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/record_input.h"

namespace alea::cli {
namespace {

// Their text is held in memory.
constexpr int64_t kMaxJsonGames = 1000;

// "miss (chance 3/4)"; empty for an action without a roll.
std::string DescribeRoll(const Position& position, Step step, bool has_attacks) {
  if (step.outcome == Outcome::None()) return "";
  OutcomeList outcomes;
  position.Outcomes(step.action, outcomes);
  const Branch& rolled = *std::ranges::find(outcomes, step.outcome, &Branch::outcome);
  const std::string what = DescribeOutcome(position, step.outcome, has_attacks);
  return outcomes.size() == 1
             ? what
             : fmt::format("{} (chance {})", what, outcomes.Chance(rolled).ToString());
}

std::string DescribePlayer(const v1::Player& player) {
  const std::string evaluator = player.model_id().empty() ? std::string(player.evaluator())
                                                          : NetName(std::string(player.model_id()));
  if (evaluator.empty()) return Printable(player.agent());
  return Printable(fmt::format("{} ({})", player.agent(), evaluator));
}

class RecordsShowCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    input_.Declare(flags);
    flags.Add("--index I", index_, "Starts at the game with this index, not at the first")
        .Range(0, 1e18);
    flags.Add("--count N", count_, "How many games").Range(1, 1e15);
    flags
        .Add("--boards WHEN", boards_,
             "Draws the board after all plies, after attacks, or at the ends")
        .OneOf({"all", "attacks", "ends"});
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    if (common_.json && count_ > kMaxJsonGames) {
      throw InputError("--count may be at most {} with --json; `records export` streams any number",
                       kMaxJsonGames);
    }
    int64_t games = 0;
    int64_t plies = 0;
    std::string text;
    input_.ForEachGame([&](const Variant& variant, const v1::Game& game) {
      if (games == 0 && index_ && std::cmp_not_equal(game.index(), *index_)) return true;
      text += Describe(variant, game);
      if (!common_.json) WriteOutput(std::exchange(text, "\n"));
      plies += game.actions_size();
      return ++games < count_;
    });
    if (games == 0 && index_) throw InputError("there is no game with index {}", *index_);
    if (common_.json) PrintJson({{"games", games}, {"plies", plies}, {"text", text}});
    return input_.ExitStatus();
  }

 private:
  std::string Picture(const Position& position) const {
    return fmt::format("\n{}{}\n\n", position.Draw(!common_.json && UseColour()), position.Text());
  }

  std::string Describe(const Variant& variant, const v1::Game& game) const {
    std::string text = fmt::format("Game {} of {}, seed {}\nWhite: {}\nBlack: {}\n", game.index(),
                                   Printable(variant.rules().name), game.seed(),
                                   DescribePlayer(game.white()), DescribePlayer(game.black()));
    const bool has_attacks = variant.HasAttacks();
    bool draw = true;
    const std::unique_ptr<Position> last =
        Replay(variant, game, [&](const Position& position, int ply, Step step) {
          const Result battle = position.EpisodeResult();
          if (battle != Result::kUnfinished) {
            text += fmt::format("Result of the battle: {}\n", Name(battle));
          }
          if (draw || battle != Result::kUnfinished) text += Picture(position);
          draw = boards_ == "all" || (boards_ == "attacks" && step.outcome.IsAttack());
          const bool searched = WasSearched(game, ply);
          const std::string line =
              fmt::format("{:4}. {} {:<12} {:<6} {}", ply + 1, Name(position.ToAct()),
                          FormatStep(position, step),
                          searched ? fmt::format("{:+.2f}", game.white_values(ply)) : "",
                          DescribeRoll(position, step, has_attacks));
          text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
        });
    return fmt::format("{}{}Result: {} ({})\n", text, Picture(*last), Name(ResultOf(game)),
                       Printable(game.reason()));
  }

  CommonFlags common_;
  RecordInput input_;
  std::optional<int64_t> index_;
  int64_t count_ = 1;
  std::string boards_ = "attacks";
};

const bool records_show_registered = Register<RecordsShowCommand>(
    "records show", "Prints a game with its boards, rolls, and search values for White",
    "  alea records show runs/games --index 7");

}  // namespace
}  // namespace alea::cli
