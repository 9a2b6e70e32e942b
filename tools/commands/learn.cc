#include <filesystem>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/service/learner/game_intake.h"
#include "alea/service/learner/learning_loop.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/listen_flags.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/program.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/recipe_flags.h"
#include "alea/tools/cli/signals.h"
#include "alea/tools/cli/worker_report.h"
#include "alea/training/run/recipe.h"
#include "alea/training/run/run_folder.h"

namespace alea::cli {
namespace {

// A shorter session may only be meant to make or to save a run. Workers need time to arrive.
constexpr double kSecondsForAStep = 1;
constexpr double kSecondsForARemoteStep = 10;

// A run outlives the working folder, and must meet the same model after each start.
std::string WithModelFile(const std::string& agent, const Variant& variant) {
  if (Lower(Trim(agent)) == kPastOpponent) return agent;
  const AgentConfig config = AgentConfig::Parse(agent);
  const auto path = config.Search() != nullptr ? config.Search()->ModelPath(variant) : std::nullopt;
  if (!path) return agent;
  SearchAgentConfig search = *config.Search();
  search.eval =
      std::filesystem::is_directory(*path) ? ModelPathIn(*path, Model::Load(*path).info.id) : *path;
  return search.Text();
}

class LearnCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--run DIR", run_, "The run's folder. A run that is already there goes on")
        .Required();
    flags
        .Add("--minutes M", minutes_,
             "How long to learn. After an interruption, the same value finishes that time")
        .Range(0.001, 1e6);
    flags
        .Add("--games N", games_,
             "Learns until the whole run has this many games. Without workers, the result repeats")
        .Range(1, GameIntake::kMostGames)
        .Excludes("--minutes");
    flags
        .Add("--cpu-minutes M", cpu_minutes_,
             "Learns until the whole run, with its workers, has had this much CPU time")
        .Range(0.001, 1e9)
        .Excludes("--minutes")
        .Excludes("--games");
    flags.Add("--agent AGENT", agent_, "Who plays the games: best, mcts or minimax, without eval");
    flags.Add(
        "--opponent AGENT", opponents_,
        "Plays the learner in a share of the games; `past` is its earlier models. May be repeated");
    flags.Add("--remote-only", remote_only_, "Plays no games here; only workers do");
    flags.Add("--dry-run", dry_run_, "Checks the flags and the folder, and learns nothing");
    listen_.Declare(flags);
    recipe_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    const std::optional<std::filesystem::path> stored_rules = RunFolder::RulesFileOf(run_);
    if (stored_rules && !common_.game) common_.game = stored_rules->string();
    const std::shared_ptr<const Variant> variant = common_.LoadGame();
    const LearnOptions options{
        .variant = *variant,
        .run = run_,
        .recipe = ReadRecipe(*variant),
        .init = recipe_.init.value_or(""),
        // A dry run may be on another machine than the run will.
        .device = dry_run_ ? Device::kCpu : recipe_.ReadDevice(),
        .seed = common_.has_seed ? std::optional(common_.seed) : std::nullopt,
        .games = games_.value_or(0),
        .cpu_seconds = 60 * cpu_minutes_.value_or(0),
        .seconds = 60 * minutes_,
        .threads = common_.threads,
        .plays = !remote_only_,
        .server = listen_.Read(common_.threads),
        .agents = ProgramContext(*variant)};
    const Logger& log = options.server.log;
    if (recipe_.init && RunFolder::HasCheckpoint(run_)) {
      log.Say("The run has begun, so it goes on from its own weights and not from --init");
    }
    if (dry_run_) {
      for (const std::string& notice : CheckLearnOptions(options)) log.Say(notice);
      return kExitOk;
    }
    Progress progress("learn");
    bool announced = false;
    const LearnStatus last = Learn(options, StopOnSignal(), [&](const LearnStatus& status) {
      if (!std::exchange(announced, true)) {
        for (const std::string& notice : status.notices) log.Say(notice);
        if (stored_rules) {
          log.Say(fmt::format("Resuming the run in {} after {} games and {} steps", run_,
                              WithCommas(status.games), WithCommas(status.steps)));
        }
        if (IsTimed() && status.progress * options.seconds - status.seconds > 0.01) {
          log.Say(fmt::format("{:.1f} of its {} minutes are left", (1 - status.progress) * minutes_,
                              minutes_));
        }
        log.Say(fmt::format("Learning {}, listening on {}", Printable(variant->rules().name),
                            status.address.ToString()),
                {{"address", status.address.ToString()}});
      }
      if (log.json()) return;
      progress.Update(status.progress, [&] {
        return fmt::format("{} games, loss {:.4f} value, {:.3f} policy", WithCommas(status.games),
                           status.losses.value, status.losses.policy);
      });
    });
    progress.Clear();
    if (last.progress >= 1) RequireLearning(last);
    if (last.progress < 1) log.Say("Interrupted; the run is saved, and the same command goes on");
    Report(*variant, last);
    return last.progress >= 1 ? kExitOk : kExitFailure;
  }

 private:
  bool IsTimed() const { return !games_ && !cpu_minutes_; }

  Settings ReadRecipe(const Variant& variant) const {
    Settings recipe = recipe_.Read();
    if (agent_) SetPlayer(*agent_, recipe);
    Setting opponents{.is_list = true, .origin = "--opponent"};
    for (const std::string& agent : opponents_) {
      opponents.items.push_back({.text = WithModelFile(agent, variant)});
    }
    if (!opponents_.empty()) recipe.Set("opponents.agents", opponents);
    return recipe;
  }

  // The last moments of an interrupted stretch need not bring a step of their own.
  void RequireLearning(const LearnStatus& last) const {
    if (!IsTimed()) {
      if (last.steps > 0) return;
      throw Error("nothing was learned: {} games are too few for a training step", last.games);
    }
    const bool had_all_the_time = last.seconds >= 60 * minutes_;
    if ((had_all_the_time ? last.session_steps : last.steps) > 0) return;
    if (60 * minutes_ < (remote_only_ ? kSecondsForARemoteStep : kSecondsForAStep)) return;
    const char* remedy = remote_only_ ? "Start workers, or give more --minutes"
                         : last.net   ? "Give more --minutes, or lower search.sims"
                                      : "A resnet is slow on a CPU: give more --minutes, a GPU, a "
                                        "smaller net.blocks and net.width, or use --net sparse";
    throw Error("nothing was learned: too few games ended in {} minutes for a training step. {}",
                minutes_, remedy);
  }

  void Report(const Variant& variant, const LearnStatus& status) const {
    if (common_.json) {
      return PrintJson({{"game", variant.rules().name},
                        {"games", status.games},
                        {"positions", status.positions},
                        {"steps", status.steps},
                        {"seconds", status.seconds},
                        {"run_seconds", status.run_seconds},
                        {"cpu_seconds", status.cpu_seconds},
                        {"finished", status.progress >= 1},
                        {"value_loss", status.losses.value},
                        {"policy_loss", status.losses.policy},
                        {"model", status.model.string()},
                        {"workers", WorkersJson(status.workers)}});
    }
    if (HasRemoteWorkers(status.workers)) PrintText("{}", WorkersTable(status.workers));
    PrintText(
        "{0} games, {1} positions and {2} steps\nModel: {3}\nPlay it: {4} play --agent {5}\n"
        "Rate it: {4} match {6} minimax:depth=2\n",
        WithCommas(status.games), WithCommas(status.positions), WithCommas(status.steps),
        status.model.string(), ProgramName(), ShellWord("best:ms=200,eval=" + KeyValue(run_)),
        ShellWord("best:nodes=1000,eval=" + KeyValue(run_)));
  }

  CommonFlags common_;
  RecipeFlags recipe_;
  ListenFlags listen_{.address = "127.0.0.1:0"};
  std::string run_;
  double minutes_ = 1;
  std::optional<int64_t> games_;
  std::optional<double> cpu_minutes_;
  std::optional<std::string> agent_;
  std::vector<std::string> opponents_;
  bool remote_only_ = false;
  bool dry_run_ = false;
};

const bool learn_registered = Register<LearnCommand>(
    "learn", "Learns a game from nothing, by self-play",
    "  alea learn --game shecs+riisfeldt --run runs/a --minutes 2\n"
    "  alea learn --game chess960 --run runs/c --games 20000 --agent minimax:nodes=400\n"
    "  alea learn --run runs/a --minutes 60 --listen 127.0.0.1:50051\n"
    "  alea learn --run runs/b --net resnet --device cuda --tune net.blocks=10");

}  // namespace
}  // namespace alea::cli
