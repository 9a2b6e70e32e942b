#include "alea/service/learning_loop.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/play/threads.h"
#include "alea/service/learner.h"
#include "alea/service/run_monitor.h"
#include "alea/service/server.h"
#include "alea/service/stop_after.h"
#include "alea/service/worker.h"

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

Recipe ResolveRecipe(const LearnOptions& options, const Model* start, std::string& toml) {
  Settings settings = RunFolder::StoredRecipeOf(options.run);
  settings.Merge(options.recipe);
  const Recipe recipe = Recipe::Read(settings, start);
  toml = settings.ResolvedToml();
  return recipe;
}

}  // namespace

LearnStatus Learn(const LearnOptions& options, const std::stop_token& stop,
                  const std::function<void(const LearnStatus&)>& observe) {
  const bool inits = !options.init.empty() && !RunFolder::HasCheckpoint(options.run);
  const auto start = inits ? std::make_unique<Model>(Model::Load(options.init)) : nullptr;
  std::string recipe_toml;
  const Recipe recipe = ResolveRecipe(options, start.get(), recipe_toml);
  const TrainerOptions trainer =
      recipe.TrainerFor(options.variant, options.seed, options.device, start.get());
  const int threads = options.plays ? options.threads : 1;
  StrengthProbe probe(options.variant, recipe, options.seed, threads);
  const RunFolder folder(options.run, options.variant.rules());
  Learner learner(options.variant, folder, recipe, trainer, stop);
  folder.SaveRecipe(recipe_toml);
  std::optional<Server> server(std::in_place, options.server, learner.shelf(), &learner.intake());

  RunMonitor monitor(folder, recipe, learner, probe);
  const RunClock begun = BeginStretch(learner.resumed().clock, options.seconds);
  LearnStatus status{.address = server->address(),
                     .model = learner.Save(begun, monitor.bytes_written()),
                     .warnings = learner.intake().warnings()};
  const Stopwatch stopwatch;
  const auto update = [&] {
    const GameIntake::Totals totals = learner.intake().totals();
    status.seconds = stopwatch.Seconds();
    status.progress = (begun.stretch_done + status.seconds) / options.seconds;
    status.run_seconds = begun.seconds + status.seconds;
    status.games = totals.games;
    status.positions = totals.positions;
    status.steps = learner.steps();
    status.losses = learner.losses();
    status.net = learner.shelf().Newest()->net;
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
        threads, [&](int thread) { thread == 0 ? lead() : worker.Run(); },
        [&] { halt.request_stop(); });
    worker.Finish();
  } catch (const Diverged& error) {
    // The weights that led here are not worth keeping, even if they are finite.
    learner.intake().Sync();
    throw Diverged("{}. The run stands at its last good model, {}", error.what(),
                   status.model.string());
  } catch (...) {
    save();
    throw;
  }

  status.workers = server->Workers();
  server.reset();
  update();
  monitor.WriteProgress(status.run_seconds);
  save();
  return status;
}

}  // namespace alea
