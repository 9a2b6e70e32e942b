#include "alea/service/learning_loop.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/play/threads.h"
#include "alea/service/learner.h"
#include "alea/service/server.h"
#include "alea/service/stop_after.h"
#include "alea/service/worker.h"

namespace alea {
namespace {

using std::chrono::milliseconds;

constexpr double kLocalPatienceSeconds = 30;

// Often at first, for a learning curve; a crash never costs more than ten minutes of training.
double SecondsBetweenSaves(double seconds_so_far) {
  return std::clamp(seconds_so_far / 4, 5.0, 600.0);
}

// Where a server that listens on `address` can be reached from its own machine.
Address LocalAddress(const Address& address) {
  if (address.host == "0.0.0.0" || address.host == "[::]") return {"127.0.0.1", address.port};
  return address;
}

Recipe ResolveRecipe(const LearnOptions& options, std::string& toml) {
  Settings settings = RunFolder::StoredRecipeOf(options.run);
  settings.Merge(options.recipe);
  const Recipe recipe = Recipe::Read(settings);
  toml = settings.ResolvedToml();
  return recipe;
}

}  // namespace

LearnStatus Learn(const LearnOptions& options, const std::stop_token& stop,
                  const std::function<void(const LearnStatus&)>& observe) {
  std::string recipe_toml;
  const Recipe recipe = ResolveRecipe(options, recipe_toml);
  const RunFolder folder(options.run, options.variant.rules());
  Learner learner(options.variant, folder, recipe, options.seed, stop);
  folder.SaveRecipe(recipe_toml);
  std::optional<Server> server(std::in_place, options.listen, learner.shelf(), &learner.intake());

  LearnStatus status{.address = server->address(),
                     .model = learner.Save(),
                     .warnings = learner.intake().warnings()};
  const Stopwatch stopwatch;
  const auto update = [&] {
    const GameIntake::Totals totals = learner.intake().totals();
    status.seconds = stopwatch.Seconds();
    status.games = totals.games;
    status.positions = totals.positions;
    status.steps = learner.steps();
    status.losses = learner.losses();
    status.net = learner.shelf().Newest()->net;
  };

  std::stop_source halt;
  const std::stop_callback forward(stop, [&] { halt.request_stop(); });
  const std::jthread timer = StopAfter(options.seconds, halt);
  Worker worker(LocalAddress(status.address), "learner", halt.get_token());
  const auto lead = [&] {
    Worker::Outbox outbox;
    for (double saved = 0; !halt.stop_requested();) {
      update();
      if (observe) observe(status);
      const milliseconds patience(options.plays ? 0 : 100);
      if (!learner.Work(status.seconds / options.seconds, patience) && options.plays) {
        worker.TryStep(outbox);
      }
      if (status.seconds - saved >= SecondsBetweenSaves(status.seconds)) {
        saved = status.seconds;
        status.model = learner.Save();
      }
    }
  };
  try {
    RunOnThreads(
        options.plays ? options.threads : 1,
        [&](int thread) { thread == 0 ? lead() : worker.Run(kLocalPatienceSeconds); },
        [&] { halt.request_stop(); });
  } catch (...) {
    // A step whose loss was not finite changed nothing, so what there is to save is sound.
    learner.Save();
    throw;
  }

  server.reset();
  status.model = learner.Save();
  update();
  return status;
}

}  // namespace alea
