#include "alea/service/learner/learner.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "alea/core/util/portable_math.h"
#include "alea/core/util/stopwatch.h"
#include "alea/training/targets/targets.h"

namespace alea {

Learner::Learner(const Variant& variant, const RunFolder& folder, const Recipe& recipe,
                 const TrainerOptions& trainer, const std::stop_token& stop, const ModelInfo& start)
    : variant_(variant),
      folder_(folder),
      recipe_(recipe),
      seed_(trainer.seed),
      trainer_(MakeTrainer(trainer)),
      intake_(variant, folder, recipe, seed_),
      models_(trainer.device),
      resumed_{.init_steps = start.steps, .init_games = start.games},
      positions_(intake_.totals().positions) {
  if (std::optional<Checkpoint> checkpoint = folder.LoadCheckpoint()) {
    trainer_->Restore(std::exchange(checkpoint->trainer, {}));
    resumed_ = std::move(*checkpoint);
  }
  steps_ = published_steps_ = resumed_.steps;
  records().ReadEarlierGames(
      recipe.MostWindowPositions(positions_), stop, [&](const v1::Game& game) {
        AddToWindow(SamplesOf(variant, game, static_cast<float>(recipe.lambda)));
      });
  // The games that came after the checkpoint earn their steps again, as far as the window holds
  // them.
  const int64_t later = std::clamp<int64_t>(positions_ - resumed_.positions, 0,
                                            static_cast<int64_t>(window_.positions()));
  credit_ = resumed_.credit + recipe.reuse * static_cast<double>(later);
  models_.Publish(AverageModel());
  models_.AddShippedModels();
}

bool Learner::Work(double progress, std::chrono::milliseconds patience) {
  const size_t batch_size = recipe_.BatchSize(steps_);
  if (credit_ >= static_cast<double>(batch_size) && window_.positions() > 0) {
    Step(batch_size, progress);
    return true;
  }
  if (games_since_model_ >= recipe_.GamesBetweenModels(intake_.totals().games)) Publish();
  // Games are taken only now, so that a learner which is behind fills the queue and so slows the
  // workers down.
  return TakeGames(patience);
}

bool Learner::TakeGames(std::chrono::milliseconds patience) {
  const std::vector<Samples> games = intake_.Take(patience);
  for (const Samples& game : games) {
    positions_ += std::ssize(game);
    credit_ += recipe_.reuse * static_cast<double>(game.size());
    ++games_since_model_;
    ++activity_.games;
    activity_.positions += std::ssize(game);
    activity_.draws += game.drawn.back();
    AddToWindow(game);
  }
  return !games.empty();
}

void Learner::Step(size_t batch_size, double progress) {
  const Stopwatch stopwatch;
  Rng rng = Rng::For(seed_, steps_ + 1, Stream::kTraining);
  window_.Draw(batch_size, rng, batch_);
  const float rate = recipe_.LearningRate(steps_, progress);
  const Losses losses = trainer_->Step(batch_, rate);
  losses_.Follow(losses, ++session_steps_);
  ++steps_;
  credit_ -= static_cast<double>(batch_size);
  activity_.samples += std::ssize(batch_);
  activity_.training_seconds += stopwatch.Seconds();
  activity_.loss_sums.value += losses.value;
  activity_.loss_sums.policy += losses.policy;
  activity_.learning_rate = rate;
}

std::filesystem::path Learner::Save(const RunClock& clock, uint64_t metrics_bytes) {
  const GameIntake::Totals recorded = intake_.totals();
  records().Sync();
  if (games_since_model_ > 0 || steps_ > published_steps_) Publish();
  folder_.SaveCheckpoint({.steps = steps_,
                          .positions = positions_,
                          .credit = credit_,
                          .clock = clock,
                          .metrics_bytes = metrics_bytes,
                          .recorded_games = recorded.games,
                          .recorded_positions = recorded.positions,
                          .init_steps = resumed_.init_steps,
                          .init_games = resumed_.init_games,
                          .encoding = NameAndVersionOf(variant_.encoding()),
                          .trainer = trainer_->Save()});
  return folder_.SaveModel(AverageModel(), recipe_.keep_models);
}

std::shared_ptr<const Net> Learner::NewestEvaluator() const { return models_.Newest()->evaluator; }

void Learner::Publish() {
  records().Tend();
  games_since_model_ = 0;
  published_steps_ = steps_;
  // Agents play a moving average of the weights, which is steadier than the weights themselves.
  trainer_->UpdateAverage(static_cast<float>(recipe_.average_keep));
  models_.Publish(AverageModel());
}

void Learner::AddToWindow(const Samples& game) {
  window_.Add(game);
  window_.Trim(recipe_.WindowPositions(positions_), recipe_.window_bytes);
}

Model Learner::AverageModel() const {
  Tensors weights = trainer_->Export();
  for (const auto& [name, tensor] : weights) {
    if (!AllFinite(tensor.values)) {
      throw Diverged("{} is no longer finite; try a lower train.learning_rate", name);
    }
  }
  return Model::For(variant_, ArchitectureOf(recipe_.kind), std::move(weights),
                    resumed_.init_steps + steps_, resumed_.init_games + intake_.totals().games);
}

}  // namespace alea
