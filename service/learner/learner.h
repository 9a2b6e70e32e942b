#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <utility>

#include "alea/service/learner/game_intake.h"
#include "alea/service/server/model_registry.h"
#include "alea/training/nets/load_net.h"
#include "alea/training/nets/trainer.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/run/recipe.h"
#include "alea/training/run/run_folder.h"

namespace alea {

// Turns the games that arrive into models. For one thread; the intake and the registry are what it
// shares with the server.
class Learner {
 public:
  // What it did over some time.
  struct Activity {
    int64_t games = 0;
    int64_t positions = 0;
    int64_t draws = 0;
    int64_t samples = 0;
    double training_seconds = 0;
    Losses loss_sums;
    // Of the last step.
    double learning_rate = 0;
  };

  // Goes on from the folder's checkpoint and records, if it has any, and publishes a first model.
  // The first three must outlive it, and have passed `CheckRun`. A new run's models count on from
  // the steps and games of `start`.
  Learner(const Variant& variant, const RunFolder& folder, const Recipe& recipe,
          const TrainerOptions& trainer, const std::stop_token& stop, const ModelInfo& start = {});

  // Takes one training step if the games so far have earned it, and publishes a model when one is
  // due. False if there was nothing to do, after waiting `patience` for games. `progress` is the
  // share of the run's time that is gone. Throws `Diverged`.
  bool Work(double progress, std::chrono::milliseconds patience);

  // Syncs the records, and writes the checkpoint and the newest model. Returns the model's path.
  std::filesystem::path Save(const RunClock& clock, uint64_t metrics_bytes);

  // Since the last call.
  Activity TakeActivity() { return std::exchange(activity_, {}); }
  std::shared_ptr<const Net> NewestEvaluator() const;

  GameIntake& intake() { return intake_; }
  RunRecords& records() { return intake_.records(); }
  const ModelRegistry& models() const { return models_; }
  const ReplayWindow& window() const { return window_; }
  // The counters of the checkpoint that it started from.
  const Checkpoint& resumed() const { return resumed_; }
  int64_t steps() const { return steps_; }
  const Losses& losses() const { return losses_; }

 private:
  bool TakeGames(std::chrono::milliseconds patience);
  void Step(size_t batch_size, double progress);
  void Publish();
  void AddToWindow(const Samples& game);
  Model AverageModel() const;

  const Variant& variant_;
  const RunFolder& folder_;
  const Recipe& recipe_;
  const uint64_t seed_;
  std::unique_ptr<Trainer> trainer_;
  GameIntake intake_;
  ModelRegistry models_;
  ReplayWindow window_;
  Samples batch_;
  Checkpoint resumed_;

  int64_t steps_ = 0;
  int64_t session_steps_ = 0;
  Losses losses_;
  // Those of the whole run that have reached the window.
  int64_t positions_ = 0;
  // Samples that they have earned and no step has drawn yet.
  double credit_ = 0;
  int64_t games_since_model_ = 0;
  int64_t published_steps_ = 0;
  Activity activity_;
};

}  // namespace alea
