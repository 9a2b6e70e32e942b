#include "alea/service/learner/learning_loop.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/service/learner/learner.h"
#include "alea/service/learner/player_team.h"
#include "alea/service/learner/run_monitor.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/free_port.h"
#include "alea/service/server/server.h"
#include "alea/training/run/capacity.h"
#include "alea/training/run/run_check.h"
#include "alea/training/run/run_recipes.h"

namespace alea {
namespace {

using std::chrono::milliseconds;

// Goes on with an unfinished stretch of the same length, and else begins a new one. A budget that
// the run has spent already changes nothing.
RunClock BeginBudget(RunClock clock, int64_t games, const LearnOptions& options) {
  const bool is_timed = options.games <= 0 && options.cpu_seconds <= 0;
  if (!is_timed && options.games <= games && options.cpu_seconds <= clock.cpu_seconds) return clock;
  const double seconds = is_timed ? options.seconds : 0;
  if (clock.stretch_seconds != seconds || clock.stretch_done >= seconds) clock.stretch_done = 0;
  clock.stretch_seconds = seconds;
  clock.budget_games = options.games;
  clock.budget_cpu_seconds = options.cpu_seconds;
  return clock;
}

// Null unless the run is new and has a model to start from.
std::unique_ptr<Model> StartingModel(const LearnOptions& options) {
  if (RunFolder::HasCheckpoint(options.run)) return nullptr;
  if (options.start != nullptr) return std::make_unique<Model>(*options.start);
  return options.init.empty() ? nullptr : std::make_unique<Model>(Model::Load(options.init));
}

// What a run's budget is likely to give. Nobody knows how many workers will come, but many buy a
// deeper search and not more positions.
double PositionsOf(const LearnOptions& options) {
  constexpr int kLikelyWorkerCores = 8;
  if (options.games > 0) return PositionsOfGames(static_cast<double>(options.games));
  const int cores = options.plays ? options.threads : kLikelyWorkerCores;
  return PositionsOfCpuSeconds(options.cpu_seconds > 0 ? options.cpu_seconds
                                                       : options.seconds * cores);
}

Settings SettingsOf(const LearnOptions& options, const Model* start) {
  Settings settings =
      RunFolder::RulesFileOf(options.run) ? StoredRecipeOf(options.run) : Settings();
  // The usual number of random plies depends on the search.
  if (Settings given = options.recipe;
      given.Has("search.kind") &&
      given.Text("search.kind", "") != Settings(settings).Text("search.kind", "")) {
    settings.Take("search.random_plies");
  }
  settings.Merge(options.recipe);
  if (!RunFolder::HasCheckpoint(options.run)) {
    ChooseTraining(PositionsOf(options), options.variant, settings);
    ChooseNet(PositionsOf(options), options.variant.encoding(), start, settings);
  }
  const std::string opponent = TomlString(TextbookAgent(options.variant, 2).Text());
  settings.MergeBeneath(
      ParseToml(fmt::format("metrics.opponents = ['random', {}]", opponent), "the default recipe"));
  return settings;
}

// What a run keeps from its first start.
struct Origin {
  explicit Origin(const LearnOptions& options) {
    const std::optional<Checkpoint> saved = RunFolder::Check(options.run, options.variant.rules());
    seed = options.seed.value_or(saved ? saved->seed.value_or(1) : 1);
    if (saved) encoding = &EncodingOf(*saved, options.variant.encoding());
  }

  uint64_t seed;
  const Encoding* encoding = nullptr;
};

// What the options come to. Making one checks them, and writes nothing.
struct Plan {
  explicit Plan(const LearnOptions& options)
      : start(StartingModel(options)),
        settings(SettingsOf(options, start.get())),
        origin(options),
        recipe(Recipe::Read(settings)),
        trainer(recipe.TrainerFor(options.variant, origin.seed, options.device, start.get(),
                                  origin.encoding)),
        lineup(options.variant, recipe, origin.seed, options.agents),
        probe(options.variant, recipe, origin.seed, options.plays ? options.threads : 1),
        notices(CheckRun(options.run, options.variant, settings, recipe, trainer)) {
    // Idle threads help a sparse net's steps. A resnet has libtorch's own.
    if (!recipe.IsBatched()) trainer.threads = options.threads;
    if (!options.plays && lineup.HasLocalOpponents()) {
      throw InputError(
          "--remote-only leaves nobody to play an opponent that needs a program, a "
          "server, a resnet, threads or memory_mb");
    }
  }

  const std::unique_ptr<Model> start;
  Settings settings;
  const Origin origin;
  const Recipe recipe;
  TrainerOptions trainer;
  const Lineup lineup;
  StrengthProbe probe;
  const std::vector<std::string> notices;
};

// For use on the way out with another error, which says more than a second would.
void TryToSave(const std::function<void()>& save, const Logger& log) {
  try {
    save();
  } catch (const std::exception& error) {
    log.Warn("the run will go on from its previous save", {{"error", error.what()}});
  }
}

// One start of a learner, until its budget is spent or it is stopped.
class Session {
 public:
  Session(const LearnOptions& options, const std::stop_token& stop)
      : options_(options),
        plan_(options),
        folder_(options.run, options.variant.rules()),
        learner_({options.variant, plan_.recipe, plan_.lineup, plan_.trainer,
                  plan_.start ? plan_.start->info : ModelInfo(), options.games,
                  options.games > 0 && options.plays && !plan_.recipe.IsBatched()},
                 folder_, stop),
        monitor_(folder_, plan_.recipe, learner_, plan_.probe),
        begun_(BeginBudget(learner_.resumed().clock, learner_.games(), options)),
        forward_(stop, [this] { halt_.request_stop(); }),
        status_{.notices = plan_.notices} {
    SaveRecipe(folder_.path(), plan_.settings, learner_.steps());
    status_.model = learner_.Save(begun_, monitor_.bytes_written());
    // Only now, since a later session must know that this one may have taken games.
    status_.address =
        server_.emplace(options.server, learner_.models(), &learner_.intake()).address();
    stopwatch_.Restart();
  }

  LearnStatus Run(const std::function<void(const LearnStatus&)>& observe) {
    const std::jthread timer =
        IsTimed() ? StopAfter(options_.seconds - begun_.stretch_done, halt_) : std::jthread();
    try {
      {
        PlayerTeam players({options_.variant, plan_.recipe, plan_.lineup, options_.threads,
                            options_.plays, options_.server.log},
                           learner_, *server_, halt_);
        players.Run([&] { Lead(players, observe); });
      }
      status_.workers = server_->Workers();
      server_.reset();
      learner_.TakeWaitingGames();
      learner_.records().Sync();
      learner_.records().ThrowIfFailed();
      Update();
      monitor_.WriteProgress(Clock());
    } catch (const Diverged& error) {
      // The weights that led here are not worth keeping, even if they are finite.
      learner_.records().Sync();
      throw Diverged("{}. The run stands at its last good model, {}", error.what(),
                     status_.model.string());
    } catch (...) {
      TryToSave([&] { Save(); }, options_.server.log);
      throw;
    }
    Save();
    return status_;
  }

 private:
  bool IsTimed() const { return options_.games <= 0 && options_.cpu_seconds <= 0; }

  void Lead(PlayerTeam& players, const std::function<void(const LearnStatus&)>& observe) {
    do {
      Update();
      if (observe) observe(status_);
      if (status_.progress >= 1 || halt_.stop_requested()) return;
      monitor_.Work(Clock(), halt_.get_token());
      players.Recruit();
      if (!learner_.Work(status_.progress, {}) && !players.PlayHere()) {
        learner_.Work(status_.progress, milliseconds(options_.plays ? 2 : 100));
      }
      if (IsSaveDue()) Save();
    } while (!halt_.stop_requested());
  }

  // Often at first, for a learning curve: whenever the games have doubled, from a sixty-fourth of
  // the budget on, and whenever the time has grown by half, as long as saves take little of it.
  bool IsSaveDue() const {
    const double pause =
        std::min(std::max({status_.seconds / 3, 5.0, 100 * save_cost_}), plan_.recipe.save_seconds);
    return status_.seconds - saved_seconds_ >= pause ||
           (options_.games > 0 &&
            learner_.games() >= std::max(2 * saved_games_, options_.games / 64 + 16));
  }

  RunClock Clock() const {
    RunClock clock = begun_;
    clock.seconds = status_.run_seconds;
    clock.stretch_done += IsTimed() ? status_.seconds : 0;
    clock.cpu_seconds = status_.cpu_seconds;
    return clock;
  }

  void Update() {
    const GameIntake::Totals totals = learner_.intake().totals();
    status_.seconds = stopwatch_.Seconds();
    status_.run_seconds = begun_.seconds + status_.seconds;
    status_.cpu_seconds = begun_.cpu_seconds + ProcessCpuSeconds() - cpu_before_ +
                          learner_.intake().worker_cpu_seconds();
    if (options_.games > 0) {
      const auto done = std::min<double>(learner_.games(), options_.games - 0.5);
      status_.progress = learner_.IsFinished() ? 1 : done / static_cast<double>(options_.games);
    } else {
      status_.progress = IsTimed() ? (begun_.stretch_done + status_.seconds) / options_.seconds
                                   : status_.cpu_seconds / options_.cpu_seconds;
    }
    status_.games = totals.games;
    status_.positions = totals.positions;
    status_.steps = learner_.steps();
    status_.session_steps = status_.steps - learner_.resumed().steps;
    status_.losses = learner_.losses();
    status_.net = learner_.models().Newest()->net;
  }

  void Save() {
    Update();
    saved_seconds_ = status_.seconds;
    saved_games_ = learner_.games();
    // A report finds each model's CPU time here.
    if (monitor_.HasNews()) monitor_.WriteProgress(Clock());
    status_.model = learner_.Save(Clock(), monitor_.bytes_written());
    save_cost_ = stopwatch_.Seconds() - saved_seconds_;
  }

  const LearnOptions& options_;
  const double cpu_before_ = ProcessCpuSeconds();
  Plan plan_;
  const RunFolder folder_;
  Learner learner_;
  RunMonitor monitor_;
  std::optional<Server> server_;
  const RunClock begun_;
  std::stop_source halt_;
  const std::stop_callback<std::function<void()>> forward_;
  LearnStatus status_;
  Stopwatch stopwatch_;
  double saved_seconds_ = 0;
  // In seconds.
  double save_cost_ = 0;
  int64_t saved_games_ = learner_.games();
};

}  // namespace

std::vector<std::string> CheckLearnOptions(const LearnOptions& options) {
  return Plan(options).notices;
}

LearnStatus Learn(const LearnOptions& options, const std::stop_token& stop,
                  const std::function<void(const LearnStatus&)>& observe) {
  // The server starts only once the folder is made.
  RequireFreePort(options.server.listen);
  if (options.server.metrics) RequireFreePort(*options.server.metrics);
  return Session(options, stop).Run(observe);
}

}  // namespace alea
