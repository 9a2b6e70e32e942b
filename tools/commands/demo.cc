#include <array>
#include <filesystem>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/match/match.h"
#include "alea/service/learner/learning_loop.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/fresh_folder.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlayer = "mcts:sims=200";
// The net is scored as it was when these shares of the time were gone, and at the end.
constexpr std::array<double, 4> kLooks = {0, 0.04, 0.12, 0.4};
constexpr uint64_t kGamesPerLook = 40;
constexpr uint64_t kFinalGames = 200;

using Scores = std::vector<MatchScore>;

// How the user can call this program again from where they are.
std::string OwnCommand() {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  const fs::path relative = fs::proximate(program, error);
  const bool nearby = relative.has_parent_path() && !relative.string().starts_with("..");
  return ShellWord((nearby ? relative : program).string());
}

class DemoCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--seconds S", seconds_, "How long to learn").Range(0.1, 1e6);
    flags.Add("--run DIR", run_, "A new folder for the run; the default is under runs/");
    common_.Declare(flags);
  }

  int Run() override {
    variant_ = common_.LoadGame();
    opponents_ = {"random", TextbookAgent(*variant_, 2).Text(), TextbookAgent(*variant_, 3).Text()};
    const fs::path run = run_ ? fs::path(*run_) : FreshFolder("runs/demo");
    if (std::error_code error; fs::exists(run, error) && !fs::is_empty(run, error)) {
      throw InputError("{} is not empty, and the demo starts from nothing; choose a new folder",
                       Quoted(run.string()));
    }
    stop_ = StopOnSignal();
    const LearnStatus last = Learn({.variant = *variant_,
                                    .run = run,
                                    .seed = common_.seed,
                                    .seconds = seconds_,
                                    .threads = common_.threads},
                                   stop_, [&](const LearnStatus& status) { Observe(status); });
    progress_.Clear();
    if (last.steps == 0 && !stop_.stop_requested()) {
      throw Error("nothing was learned: too few games ended in {} s. Give more --seconds",
                  seconds_);
    }
    Note(fmt::format("\nScore of {} against fixed opponents, as the net learned:", kPlayer));
    Note("  seconds    games   random  depth 2  depth 3");
    for (const LearnStatus& snapshot : snapshots_) Look(snapshot, kGamesPerLook);
    const Scores scores = Look(last, kFinalGames);
    if (stop_.stop_requested()) throw Error("interrupted; the run so far is in {}", run.string());
    common_.json ? PrintJson(ToJson(last, scores, run)) : Print(last, scores, run);
    return kExitOk;
  }

 private:
  // Scoring takes seconds, in which the learner would stand still, so the nets are kept for later.
  void Observe(const LearnStatus& status) {
    if (snapshots_.empty()) {
      Note(fmt::format(
          "Learning {} from random weights for {} s.\nAgents fetch their models from {} over gRPC.",
          Printable(variant_->rules().name), seconds_, status.address.ToString()));
    }
    if (snapshots_.size() < kLooks.size() &&
        status.seconds >= kLooks[snapshots_.size()] * seconds_) {
      snapshots_.push_back(status);
    }
    progress_.Update(status.seconds / seconds_,
                     [&] { return WithCommas(status.games) + " games"; });
  }

  // Scores a net, and adds it to the curve.
  Scores Look(const LearnStatus& status, uint64_t games) {
    const AgentSpec player = ParseAgent(kPlayer, *variant_, {.default_net = status.net});
    Scores scores;
    std::string row = fmt::format("{:9.0f}{:>9}", status.seconds, WithCommas(status.games));
    curve_.push_back({{"seconds", status.seconds}, {"games", status.games}});
    for (const std::string& name : opponents_) {
      const AgentSpec opponent = ParseAgent(name, *variant_);
      // Another seed than the learner's, so that these are not the starts it trained on.
      scores.push_back(
          PlayMatch({*variant_, player, opponent, games, ~common_.seed, common_.threads}, stop_));
      row += fmt::format("{:8.0f}%", 100 * scores.back().score);
      curve_.back()["scores"][name] = scores.back().score;
    }
    if (!stop_.stop_requested()) Note(row);
    return scores;
  }

  Json ToJson(const LearnStatus& last, const Scores& scores, const fs::path& run) const {
    Json results = Json::array();
    for (size_t i = 0; i < scores.size(); ++i) {
      results.push_back({{"opponent", opponents_[i]},
                         {"games", scores[i].games()},
                         {"score", scores[i].score},
                         {"score_low", scores[i].low},
                         {"score_high", scores[i].high}});
    }
    return {{"game", variant_->rules().name},
            {"games", last.games},
            {"steps", last.steps},
            {"run", run.string()},
            {"model", last.model.string()},
            {"records", (run / "records").string()},
            {"curve", curve_},
            {"results", results}};
  }

  void Print(const LearnStatus& last, const Scores& scores, const fs::path& run) const {
    std::vector<std::vector<std::string>> rows = {
        {"opponent", "won", "drawn", "lost", "score", "95% interval"}};
    for (size_t i = 0; i < scores.size(); ++i) {
      const MatchScore& score = scores[i];
      rows.push_back({opponents_[i], std::to_string(score.wins), std::to_string(score.draws),
                      std::to_string(score.losses), Percent(score.score),
                      fmt::format("{:.0f} to {:.0f}%", 100 * score.low, 100 * score.high)});
    }
    PrintText("\n{}\nRecords: {}\nModel:   {}\n", FormatTable(rows), (run / "records").string(),
              last.model.string());
    PrintText(
        "\nTry next:\n  {0} play --agent {1}\n  {0} records stats {2}\n"
        "  {0} learn --run {2} --minutes 2\n",
        OwnCommand(), ShellWord("best:ms=200,eval=" + KeyValue(run.string())),
        ShellWord(run.string()));
  }

  CommonFlags common_;
  double seconds_ = 25;
  std::optional<std::string> run_;

  std::shared_ptr<const Variant> variant_;
  std::vector<std::string> opponents_;
  std::stop_token stop_;
  Progress progress_{"learn"};
  std::vector<LearnStatus> snapshots_;
  Json curve_ = Json::array();
};

const bool demo_registered = Register<DemoCommand>(
    "demo", "Learns a dice chess from nothing in under a minute, and shows it getting stronger",
    "  alea demo\n  alea demo --game shecs+wounds");

}  // namespace
}  // namespace alea::cli
