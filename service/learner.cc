#include "alea/service/learner.h"

#include <utility>

namespace alea {
namespace {

// Agents play a moving average of the weights, which is steadier than the weights themselves.
constexpr float kAverageKept = 0.9f;
// No position takes less of the window's memory.
constexpr size_t kLeastBytesPerPosition = 128;

}  // namespace

Learner::Learner(const Variant& variant, const RunFolder& folder, const Recipe& recipe,
                 uint64_t seed, const std::stop_token& stop)
    : variant_(variant),
      folder_(folder),
      recipe_(recipe),
      seed_(seed),
      trainer_(MakeTrainer(recipe.TrainerFor(variant.encoding(), seed))),
      intake_(variant, folder, recipe, seed) {
  if (const std::optional<Checkpoint> checkpoint = folder.LoadCheckpoint()) {
    trainer_->Restore(checkpoint->trainer);
    steps_ = checkpoint->steps;
  }
  const size_t wanted = std::min(recipe.WindowPositions(intake_.totals().positions),
                                 recipe.window_bytes / kLeastBytesPerPosition);
  intake_.ReadEarlierGames(static_cast<int64_t>(wanted), stop,
                           [&](Samples game) { AddToWindow(std::move(game)); });
  shelf_.Publish(AverageModel());
}

bool Learner::Work(double progress, std::chrono::milliseconds patience) {
  const size_t batch_size = recipe_.BatchSize(steps_);
  if (credit_ < static_cast<double>(batch_size)) {
    if (games_since_model_ >= Recipe::GamesBetweenModels(intake_.totals().games)) Publish();
    // Games are taken only now, so that a learner which is behind fills the queue and so slows
    // the workers down.
    std::vector<Samples> games = intake_.Take(patience);
    for (Samples& game : games) {
      credit_ += recipe_.reuse * static_cast<double>(game.size());
      ++games_since_model_;
      AddToWindow(std::move(game));
    }
    return !games.empty();
  }
  Rng rng = Rng::For(seed_, steps_ + 1, Stream::kTraining);
  window_.Draw(batch_size, rng, batch_);
  losses_.Follow(trainer_->Step(batch_, recipe_.LearningRate(steps_, progress)), ++session_steps_);
  ++steps_;
  credit_ -= static_cast<double>(batch_size);
  return true;
}

std::filesystem::path Learner::Save() {
  intake_.Sync();
  if (games_since_model_ > 0) Publish();
  folder_.SaveCheckpoint({steps_, trainer_->Save()});
  return folder_.SaveModel(AverageModel());
}

void Learner::Publish() {
  games_since_model_ = 0;
  trainer_->UpdateAverage(kAverageKept);
  shelf_.Publish(AverageModel());
}

void Learner::AddToWindow(Samples game) {
  window_.Add(std::move(game));
  window_.Trim(recipe_.WindowPositions(intake_.totals().positions), recipe_.window_bytes);
}

Model Learner::AverageModel() const {
  return Model::For(variant_, sparse::kArchitecture, trainer_->Export(), steps_,
                    intake_.totals().games);
}

}  // namespace alea
