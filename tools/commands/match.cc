#include "alea/selfplay/match/match.h"

#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

class MatchCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("A", first_, "The agent whose score is reported; see docs/agents.md").Required();
    flags.Add("B", second_, "Its opponent").Required();
    flags.Add("--games N", games_, "How many; each start is played from both sides").Range(1, 1e12);
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame({first_, second_});
    const AgentSpec first = LoadAgent(first_, *variant);
    const AgentSpec second = LoadAgent(second_, *variant);
    Progress progress("match");
    const MatchScore score = PlayMatch(
        {*variant, first, second, games_, common_.seed, common_.threads}, StopOnSignal(),
        [&](const MatchScore& now) {
          progress.Update(static_cast<double>(now.games()) / static_cast<double>(games_), [&] {
            return fmt::format("{} games, score {}", now.games(), Percent(now.score));
          });
        });
    progress.Clear();
    if (common_.json) {
      PrintJson({{"game", variant->rules().name},
                 {"games", score.games()},
                 {"wins", score.wins},
                 {"draws", score.draws},
                 {"losses", score.losses},
                 {"score", score.score},
                 {"score_low", score.low},
                 {"score_high", score.high},
                 {"elo", EloOf(score.score)}});
    } else {
      fmt::print("{} against {}, in {}\n", first_, second_, Printable(variant->rules().name));
      fmt::print("{} games: {} won, {} drawn, {} lost\n", score.games(), score.wins, score.draws,
                 score.losses);
      fmt::print("Score {} (95%: {} to {}), Elo {:+.0f}\n", Percent(score.score),
                 Percent(score.low), Percent(score.high), EloOf(score.score));
    }
    return std::cmp_equal(score.games(), games_) ? kExitOk : kExitFailure;
  }

 private:
  CommonFlags common_;
  std::string first_;
  std::string second_;
  uint64_t games_ = 100;
};

const bool registered = Register<MatchCommand>(
    "match", "Scores one agent against another, with an interval",
    "  alea match mcts:sims=200,eval=runs/a minimax:depth=3,plain=true,eval=material --games 400");

}  // namespace
}  // namespace alea::cli
