#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <utility>
#include <vector>

#include "alea/service/learner/game_intake.h"
#include "alea/service/learner/past_models.h"
#include "alea/service/learner/rounds.h"
#include "alea/service/server/model_registry.h"
#include "alea/training/nets/net_kinds.h"
#include "alea/training/nets/trainer.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/run/recipe.h"
#include "alea/training/run/rehearsal.h"
#include "alea/training/run/run_folder.h"

namespace alea {

// Turns the games that arrive into models. For one thread; the intake, the rounds and the
// registry are what it shares with others.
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

  struct Options {
    const Variant& variant;
    const Recipe& recipe;
    const Lineup& lineup;
    TrainerOptions trainer;
    // A new run's models count on from the steps and games of this.
    ModelInfo start;
    // The budget of the whole run, or 0.
    int64_t games = 0;
    // Whether to play that budget in `Rounds`, until a worker calls.
    bool repeats = false;
  };

  // Goes on from the folder's checkpoint and records, if it has any, and publishes a first model.
  // The references must outlive it, and the run must have passed `CheckRun`.
  Learner(const Options& options, const RunFolder& folder, const std::stop_token& stop);

  // Does the next thing: a training step that the games so far have earned, a model that is due, or
  // else taking in one game. False if there was none, after waiting `patience`. `progress` is the
  // share of the run's budget that is gone, unless that is in games. Throws `Diverged`.
  bool Work(double progress, std::chrono::milliseconds patience);
  // It has trained on its whole budget of games.
  bool IsFinished() const;
  // Call when no more games can come. They earn their steps, which a later session takes.
  void TakeWaitingGames();

  // Syncs the records, and writes the checkpoint and the newest model. Returns the model's path.
  std::filesystem::path Save(const RunClock& clock, uint64_t metrics_bytes);

  // Since the last call.
  Activity TakeActivity() { return std::exchange(activity_, {}); }
  std::shared_ptr<const Net> NewestEvaluator() const;

  GameIntake& intake() { return intake_; }
  Rounds& rounds() { return rounds_; }
  RunRecords& records() { return intake_.records(); }
  const ModelRegistry& models() const { return models_; }
  const ReplayWindow& window() const { return window_; }
  // The counters of the checkpoint that it started from.
  const Checkpoint& resumed() const { return resumed_; }
  int64_t steps() const { return steps_; }
  // Those of the whole run that it has taken in.
  int64_t games() const { return games_; }
  const Losses& losses() const { return losses_; }

 private:
  void Resume(const KeptModels& kept, const std::stop_token& stop);
  bool ResumeRounds(const KeptModels& kept, const std::vector<ModelRegistry::Entry>& models,
                    const std::stop_token& stop);
  KeptModels Kept() const;

  bool IsStepDue() const;
  bool IsModelDue() const;
  bool TakeGame(std::chrono::milliseconds patience);
  void Step(double progress);
  void Publish();
  // Makes a model the one that plays.
  void Offer(const ModelRegistry::Entry& model);
  void OpenRound();
  void AddToWindow(PackedGame game);
  // Adds the older games that are due when the run has so many. Returns their positions.
  int64_t Rehearse(int64_t games);
  Model AverageModel() const;

  const Variant& variant_;
  const Encoding& encoding_;
  const RunFolder& folder_;
  const Recipe& recipe_;
  const Lineup& lineup_;
  const int64_t budget_;
  const bool repeats_;
  const std::string book_;
  std::unique_ptr<Trainer> trainer_;
  GameIntake intake_;
  Rounds rounds_;
  ModelRegistry models_;
  PastModels past_;
  ReplayWindow window_;
  Rehearsal rehearsal_;
  Checkpoint resumed_;

  int64_t steps_ = 0;
  int64_t session_steps_ = 0;
  Losses losses_;
  // Those of the whole run that have reached the window.
  int64_t games_ = 0;
  int64_t positions_ = 0;
  // Samples that they have earned and no step has drawn yet.
  double credit_ = 0;
  int64_t games_since_model_ = 0;
  int64_t published_steps_ = 0;
  Activity activity_;
};

}  // namespace alea
