// How a learner saves, and goes on from what it saved.

#include <algorithm>

#include "alea/service/learner/learner.h"

namespace alea {

std::filesystem::path Learner::Save(const RunClock& clock, uint64_t metrics_bytes) {
  // A schedule must not notice when it is saved.
  if (!rounds_.IsOn() && (games_since_model_ > 0 || steps_ > published_steps_)) Publish();
  const GameIntake::Totals recorded = records().SyncedTotals();
  folder_.SaveCheckpoint({.steps = steps_,
                          .positions = positions_,
                          .credit = credit_,
                          .clock = clock,
                          .metrics_bytes = metrics_bytes,
                          .recorded_games = recorded.games,
                          .recorded_positions = recorded.positions,
                          .init_steps = resumed_.init_steps,
                          .init_games = resumed_.init_games,
                          .seed = lineup_.seed(),
                          .book = book_,
                          .encoding = NameAndVersionOf(encoding_),
                          .trainer = trainer_->Save(),
                          .kept = Kept()});
  return folder_.SaveModel(models_.Newest()->Stored(), recipe_.keep_models);
}

KeptModels Learner::Kept() const {
  KeptModels kept{.taken_games = games_, .index_offset = rounds_.index_offset()};
  std::vector<ModelRegistry::Entry> models;
  const auto place_of = [&](const ModelRegistry::Entry& model) -> size_t {
    const size_t place = std::ranges::find(models, model) - models.begin();
    if (place < models.size()) return place;
    models.push_back(model);
    kept.entries.push_back({model->info().steps, model->info().games, model->Stored().weights});
    return place;
  };
  // The newest comes first.
  if (!rounds_.open().empty()) place_of(models_.Newest());
  for (const auto& [first, end, model, past] : rounds_.open()) {
    kept.rounds.push_back({first, end, place_of(model), place_of(past)});
  }
  for (const ModelRegistry::Entry& model : past_.all()) kept.past.push_back(place_of(model));
  return kept;
}

void Learner::Resume(const KeptModels& kept, const std::stop_token& stop) {
  std::vector<ModelRegistry::Entry> models;
  models.reserve(kept.entries.size());
  for (const auto& [steps, games, weights] : kept.entries) {
    models.push_back(models_.Prepare(
        Model::For(variant_, recipe_.architecture, weights, steps, games, encoding_.version)));
  }
  for (const size_t place : kept.past) past_.Offer(models[place]);
  if (ResumeRounds(kept, models, stop)) return;

  const GameIntake::Totals stored = intake_.totals();
  games_ = stored.games;
  positions_ = stored.positions;
  records().ReadEarlierGames(
      recipe_.MostWindowPositions(positions_), stop,
      [&](int64_t, const v1::Game& game) { AddToWindow(intake_.Pack(game)); });
  // The games that came after the checkpoint earn their steps again, as far as the window holds
  // them.
  const int64_t later = std::clamp<int64_t>(positions_ - resumed_.positions, 0,
                                            static_cast<int64_t>(window_.positions()));
  credit_ = resumed_.credit + recipe_.reuse * static_cast<double>(later);
  Offer(models_.Prepare(AverageModel()));
  if (!repeats_) return;
  rounds_.Begin(games_, static_cast<int64_t>(intake_.first_index()) - games_);
  for (size_t i = 0; i < Rounds::kOpen; ++i) OpenRound();
}

// Only where the records hold just what those rounds would have put there, as after a signal.
bool Learner::ResumeRounds(const KeptModels& kept, const std::vector<ModelRegistry::Entry>& models,
                           const std::stop_token& stop) {
  const GameIntake::Totals stored = intake_.totals();
  if (!repeats_ || kept.rounds.empty() || kept.rounds.back().end > budget_ ||
      stored.games < kept.taken_games || stored.games > kept.rounds.back().end) {
    return false;
  }
  positions_ = resumed_.positions;
  std::vector<PackedGame> waiting;
  // An interruption here must not end the schedule, so this reads to the end.
  records().ReadEarlierGames(
      recipe_.MostWindowPositions(positions_) + stored.positions - positions_, {},
      [&](int64_t number, const v1::Game& game) {
        if (number < kept.taken_games) {
          if (stop.stop_requested()) return;
          AddToWindow(intake_.Pack(game));
          Rehearse(number + 1);
        } else if (std::cmp_equal(game.index(), number + kept.index_offset)) {
          waiting.push_back(intake_.Pack(game));
        }
      });
  if (std::ssize(waiting) != stored.games - kept.taken_games) {
    window_ = {};
    return false;
  }
  games_ = kept.taken_games;
  games_since_model_ = games_ - kept.rounds.front().first;
  credit_ = resumed_.credit;
  Offer(models.front());
  rounds_.Begin(stored.games, kept.index_offset);
  for (const auto& [first, end, model, past] : kept.rounds) {
    rounds_.Open({first, end, models[model], models[past]});
  }
  for (PackedGame& game : waiting) intake_.Requeue(std::move(game));
  return true;
}

}  // namespace alea
