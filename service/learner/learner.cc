#include "alea/service/learner/learner.h"

#include <algorithm>
#include <optional>

#include "alea/core/util/portable_math.h"
#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/records/shard_folder.h"

namespace alea {

Learner::Learner(const Options& options, const RunFolder& folder, const std::stop_token& stop)
    : variant_(options.variant),
      encoding_(options.trainer.encoding),
      folder_(folder),
      recipe_(options.recipe),
      lineup_(options.lineup),
      budget_(options.games),
      repeats_(options.repeats),
      book_(BookChecksum(variant_.rules())),
      trainer_(MakeTrainer(options.trainer)),
      intake_(variant_, folder, recipe_, lineup_, budget_ > 0 ? budget_ : INT64_MAX,
              options.trainer.threads),
      rounds_(intake_),
      models_(options.trainer.device),
      rehearsal_(records(), recipe_.rehearsal_readers, options.trainer.threads,
                 [this](const v1::Game& game) { return intake_.Pack(game); }),
      resumed_{.init_steps = options.start.steps, .init_games = options.start.games} {
  if (std::optional<Checkpoint> checkpoint = folder.LoadCheckpoint()) {
    trainer_->Restore(std::exchange(checkpoint->trainer, {}));
    resumed_ = std::move(*checkpoint);
  }
  steps_ = published_steps_ = resumed_.steps;
  Resume(std::exchange(resumed_.kept, {}), stop);
  for (const Model& model : lineup_.models()) models_.Add(model);
  models_.AddShippedModels();
}

bool Learner::Work(double progress, std::chrono::milliseconds patience) {
  if (intake_.has_workers()) rounds_.End();
  if (IsStepDue()) {
    Step(budget_ > 0 ? static_cast<double>(games_) / static_cast<double>(budget_) : progress);
  } else if (IsModelDue()) {
    Publish();
  } else {
    return TakeGame(patience);
  }
  return true;
}

bool Learner::IsStepDue() const {
  return credit_ >= static_cast<double>(recipe_.BatchSize(steps_)) && window_.positions() > 0;
}

bool Learner::IsModelDue() const {
  if (const std::vector<Rounds::Round> open = rounds_.open(); !open.empty()) {
    return games_ >= open.front().end;
  }
  if (budget_ > 0 && games_ >= budget_) return games_since_model_ > 0 || steps_ > published_steps_;
  // More models would cost time, and be no fresher when their games came back.
  return games_since_model_ >=
         std::max(recipe_.GamesBetweenModels(games_), intake_.in_flight() / 6);
}

bool Learner::IsFinished() const {
  return budget_ > 0 && games_ >= budget_ && !IsStepDue() && !IsModelDue();
}

bool Learner::TakeGame(std::chrono::milliseconds patience) {
  std::optional<GameIntake::Taken> taken = intake_.Take(patience);
  if (!taken) return false;
  const int64_t positions = std::ssize(taken->game);
  ++games_;
  ++games_since_model_;
  positions_ += positions;
  credit_ += recipe_.reuse * taken->reuse_share * static_cast<double>(positions);
  ++activity_.games;
  activity_.positions += positions;
  activity_.draws += taken->game.drawn() ? 1 : 0;
  AddToWindow(std::move(taken->game));
  // New games come first, when workers bring as many as the learner can take.
  if (intake_.boost() == 1) credit_ += static_cast<double>(Rehearse(games_));
  return true;
}

void Learner::TakeWaitingGames() {
  // A schedule takes them from the records again, each in its turn.
  while (!rounds_.IsOn() && TakeGame({})) {
  }
}

void Learner::Step(double progress) {
  const Stopwatch stopwatch;
  const size_t batch = recipe_.BatchSize(steps_);
  Rng rng = Rng::For(lineup_.seed(), steps_ + 1, Stream::kTraining);
  const float rate = recipe_.LearningRate(steps_, progress);
  const Losses losses = trainer_->StepOn(batch, window_.Draw(batch, rng), rate);
  losses_.Follow(losses, ++session_steps_);
  ++steps_;
  credit_ -= static_cast<double>(batch);
  activity_.samples += static_cast<int64_t>(batch);
  activity_.training_seconds += stopwatch.Seconds();
  activity_.loss_sums.value += losses.value;
  activity_.loss_sums.policy += losses.policy;
  activity_.learning_rate = rate;
}

std::shared_ptr<const Net> Learner::NewestEvaluator() const { return models_.Newest()->evaluator; }

void Learner::Publish() {
  records().Tend();
  // Agents play a moving average of the weights, which is steadier than the weights themselves. It
  // spans as many games however seldom it is published.
  const int64_t usual = recipe_.GamesBetweenModels(games_);
  const double usual_keep = recipe_.AverageKeep(intake_.boost());
  double keep = usual_keep;
  for (int64_t games = usual + usual / 2; games < games_since_model_; games += usual) {
    keep *= usual_keep;
  }
  trainer_->UpdateAverage(static_cast<float>(keep));
  games_since_model_ = 0;
  published_steps_ = steps_;
  Offer(models_.Prepare(AverageModel()));
  if (rounds_.open().empty()) return;
  OpenRound();
  if (rounds_.IsOn()) rounds_.CloseOldest();
}

void Learner::Offer(const ModelRegistry::Entry& model) {
  models_.Publish(model);
  std::string past_id;
  if (lineup_.HasPastOpponent()) {
    past_.Offer(model);
    past_id = models_.Pin(past_.Pick(games_))->info().id;
  }
  intake_.SetModels(model->info(), past_id);
}

void Learner::OpenRound() {
  const std::vector<Rounds::Round> open = rounds_.open();
  const int64_t first = open.empty() ? games_ : open.back().end;
  // In a long run a thousandth of it is soon enough, and keeps more threads busy.
  const int64_t size =
      std::max(recipe_.GamesBetweenModels(first), std::min(budget_ / 1000, recipe_.publish_max));
  if (first >= budget_) return;
  const ModelRegistry::Entry model = models_.Newest();
  rounds_.Open({first, std::min(first + size, budget_), model,
                lineup_.HasPastOpponent() ? past_.Pick(first) : model});
}

void Learner::AddToWindow(PackedGame game) {
  window_.Add(std::move(game));
  window_.Trim(recipe_.WindowPositions(positions_, intake_.boost()), recipe_.window_bytes);
}

int64_t Learner::Rehearse(int64_t games) {
  // Just when a file is pruned depends on timing, which a run that repeats must not.
  const bool would_vary = repeats_ && recipe_.keep_record_bytes > 0;
  if (games < recipe_.rehearsal_games || would_vary) return 0;
  int64_t positions = 0;
  for (PackedGame& game : rehearsal_.GamesAt(games)) {
    positions += std::ssize(game);
    AddToWindow(std::move(game));
  }
  return positions;
}

Model Learner::AverageModel() const {
  Tensors weights = trainer_->Export();
  for (const auto& [name, tensor] : weights) {
    if (!AllFinite(tensor.values)) {
      throw Diverged("{} is no longer finite; try a lower train.learning_rate", name);
    }
  }
  return Model::For(variant_, recipe_.architecture, std::move(weights),
                    resumed_.init_steps + steps_, resumed_.init_games + games_, encoding_.version);
}

}  // namespace alea
