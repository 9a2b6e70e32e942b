#include "alea/service/learner/run_monitor.h"

#include <algorithm>
#include <vector>

namespace alea {

RunMonitor::RunMonitor(const RunFolder& folder, const Recipe& recipe, Learner& learner,
                       StrengthProbe& probe)
    : recipe_(recipe),
      learner_(learner),
      probe_(probe),
      log_(folder, learner.resumed()),
      written_(Now(learner.resumed().clock)),
      probed_(written_) {}

Moment RunMonitor::Now(const RunClock& clock) const {
  const GameIntake::Totals totals = learner_.intake().totals();
  return {learner_.steps(), totals.games, totals.positions, clock.seconds, clock.cpu_seconds};
}

void RunMonitor::Work(const RunClock& clock, const std::stop_token& stop) {
  // Often at first, when things change fast. TensorBoard keeps one point for each step.
  const double pause = std::min(std::max(clock.seconds / 20, 1.0), recipe_.metrics_seconds);
  if (clock.seconds - written_.seconds >= pause && HasNews()) {
    WriteProgress(clock);
  }
  // The learner's thread may come by seldom, when it has long games of its own to play.
  while (probe_.IsDue() && !learner_.intake().IsBehind() && !stop.stop_requested()) {
    if (!probe_.HasModel()) {
      // Only a model that a line of progress tells of, and none twice.
      if (written_.steps <= probed_.steps) return;
      probed_ = Now(clock);
      probe_.Begin(learner_.NewestEvaluator());
    }
    if (const std::optional<Strength> strength = probe_.Advance(stop)) {
      log_.Write(probed_, *strength);
    }
  }
}

void RunMonitor::WriteProgress(const RunClock& clock) {
  const Moment now = Now(clock);
  const Learner::Activity done = learner_.TakeActivity();
  const GameIntake& intake = learner_.intake();
  const auto ratio = [](auto count, auto total) {
    return static_cast<double>(count) / static_cast<double>(total);
  };
  const double elapsed = now.seconds - written_.seconds;
  std::vector<Metric> metrics = {
      {"rate", "games_per_second", ratio(now.games - written_.games, elapsed)},
      {"rate", "positions_per_second", ratio(now.positions - written_.positions, elapsed)},
      {"rate", "samples_per_second", ratio(done.samples, elapsed)},
      {"rate", "training_share", done.training_seconds / elapsed},
      {"window", "window_positions", static_cast<double>(learner_.window().positions())},
      {"window", "window_mb", ratio(learner_.window().bytes(), 1 << 20)},
      {"games", recipe_.minimax ? "nodes" : "sims",
       static_cast<double>(recipe_.Player(now.games, intake.boost()).search.budget.nodes)},
      {"games", "search_boost", intake.boost()},
      {"games", "queued_games", static_cast<double>(intake.queued_games())},
      {"games", "games_in_flight", static_cast<double>(intake.in_flight())}};
  if (const int64_t steps = now.steps - written_.steps; steps > 0) {
    metrics.insert(metrics.end(), {{"loss", "value_loss", ratio(done.loss_sums.value, steps)},
                                   {"loss", "policy_loss", ratio(done.loss_sums.policy, steps)},
                                   {"train", "learning_rate", done.learning_rate},
                                   {"train", "batch", ratio(done.samples, steps)}});
  }
  if (done.games > 0) {
    metrics.insert(metrics.end(), {{"games", "game_length", ratio(done.positions, done.games)},
                                   {"games", "draws", ratio(done.draws, done.games)},
                                   {"train", "reuse", ratio(done.samples, done.positions)}});
  }
  log_.Write(now, metrics);
  written_ = now;
}

}  // namespace alea
