#include "alea/service/learner/learning_loop.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/play/threads.h"
#include "alea/service/learner/learner.h"
#include "alea/service/learner/run_monitor.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/server.h"
#include "alea/service/worker/worker.h"
#include "alea/training/run/run_check.h"
#include "alea/training/run/run_recipes.h"

namespace alea {
namespace {

using std::chrono::milliseconds;

// Often at first, for a learning curve.
double SecondsBetweenSaves(const Recipe& recipe, double seconds_so_far) {
  return std::min(std::max(seconds_so_far / 4, 5.0), recipe.save_seconds);
}

// Goes on with an unfinished stretch of the same length, and else begins a new one.
RunClock BeginStretch(RunClock clock, double seconds) {
  if (clock.stretch_seconds != seconds || clock.stretch_done >= seconds) clock.stretch_done = 0;
  clock.stretch_seconds = seconds;
  return clock;
}

// Null unless the run is new and has a model to start from.
std::unique_ptr<Model> StartingModel(const LearnOptions& options) {
  if (options.init.empty() || RunFolder::HasCheckpoint(options.run)) return nullptr;
  return std::make_unique<Model>(Model::Load(options.init));
}

Settings SettingsOf(const LearnOptions& options) {
  Settings settings =
      RunFolder::RulesFileOf(options.run) ? StoredRecipeOf(options.run) : Settings();
  settings.Merge(options.recipe);
  const std::string opponent = TomlString(TextbookAgent(options.variant, 2).Text());
  settings.MergeBeneath(
      ParseToml(fmt::format("metrics.opponents = ['random', {}]", opponent), "the default recipe"));
  return settings;
}

// What the options come to. Making one checks them, and writes nothing.
struct Plan {
  explicit Plan(const LearnOptions& options)
      : settings(SettingsOf(options)),
        start(StartingModel(options)),
        recipe(Recipe::Read(settings, start.get())),
        trainer(recipe.TrainerFor(options.variant, options.seed, options.device, start.get())),
        threads(options.plays ? options.threads : 1),
        probe(options.variant, recipe, options.seed, threads),
        notices(CheckRun(options.run, options.variant, settings, recipe, trainer)) {}

  Settings settings;
  const std::unique_ptr<Model> start;
  const Recipe recipe;
  const TrainerOptions trainer;
  const int threads;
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

}  // namespace

std::vector<std::string> CheckLearnOptions(const LearnOptions& options) {
  return Plan(options).notices;
}

LearnStatus Learn(const LearnOptions& options, const std::stop_token& stop,
                  const std::function<void(const LearnStatus&)>& observe) {
  Plan plan(options);
  const Recipe& recipe = plan.recipe;
  const RunFolder folder(options.run, options.variant.rules());
  Learner learner(options.variant, folder, recipe, plan.trainer, stop,
                  plan.start ? plan.start->info : ModelInfo());
  std::optional<Server> server(std::in_place, options.server, learner.models(), &learner.intake());
  SaveRecipe(folder.path(), plan.settings, learner.steps());

  RunMonitor monitor(folder, recipe, learner, plan.probe);
  const RunClock begun = BeginStretch(learner.resumed().clock, options.seconds);
  LearnStatus status{.address = server->address(),
                     .model = learner.Save(begun, monitor.bytes_written()),
                     .notices = plan.notices};
  const Stopwatch stopwatch;
  const auto update = [&] {
    const GameIntake::Totals totals = learner.intake().totals();
    status.seconds = stopwatch.Seconds();
    status.progress = (begun.stretch_done + status.seconds) / options.seconds;
    status.run_seconds = begun.seconds + status.seconds;
    status.games = totals.games;
    status.positions = totals.positions;
    status.steps = learner.steps();
    status.session_steps = status.steps - learner.resumed().steps;
    status.losses = learner.losses();
    status.net = learner.models().Newest()->net;
  };
  const auto save = [&] {
    update();
    status.model =
        learner.Save({status.run_seconds, options.seconds, begun.stretch_done + status.seconds},
                     monitor.bytes_written());
  };

  std::stop_source halt;
  const std::stop_callback forward(stop, [&] { halt.request_stop(); });
  const std::jthread timer = StopAfter(options.seconds - begun.stretch_done, halt);
  Worker worker(server->LocalEndpoint(),
                {.name = std::string(kLocalWorkerName), .log = options.server.log},
                halt.get_token());
  const auto lead = [&] {
    Worker::Desk desk;
    for (double saved = 0; !halt.stop_requested();) {
      update();
      if (observe) observe(status);
      monitor.Work(status.run_seconds, halt.get_token());
      const milliseconds patience(options.plays ? 0 : 100);
      if (!learner.Work(status.progress, patience) && options.plays) worker.Step(desk);
      if (status.seconds - saved >= SecondsBetweenSaves(recipe, status.seconds)) {
        saved = status.seconds;
        save();
      }
    }
  };
  try {
    RunOnThreads(
        plan.threads, [&](int thread) { thread == 0 ? lead() : worker.Run(); },
        [&] { halt.request_stop(); });
    worker.Finish();
    status.workers = server->Workers();
    server.reset();
    learner.records().ThrowIfFailed();
    update();
    monitor.WriteProgress(status.run_seconds);
  } catch (const Diverged& error) {
    // The weights that led here are not worth keeping, even if they are finite.
    learner.records().Sync();
    throw Diverged("{}. The run stands at its last good model, {}", error.what(),
                   status.model.string());
  } catch (...) {
    TryToSave(save, options.server.log);
    throw;
  }
  save();
  return status;
}

}  // namespace alea
