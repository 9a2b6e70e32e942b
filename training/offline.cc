#include "alea/training/offline.h"

#include <algorithm>
#include <cmath>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/training/replay_window.h"
#include "alea/training/targets.h"

namespace alea {
namespace {

// A game without a result has nothing to teach the value head.
bool IsUsable(const v1::Game& game) {
  return game.result() != v1::RESULT_UNSPECIFIED && game.actions_size() > 0;
}

struct Survey {
  std::shared_ptr<const Variant> variant;
  int64_t games = 0;
  int64_t positions = 0;
  std::vector<Damage> torn;
};

Survey SurveyRecords(const OfflineOptions& options, const std::stop_token& stop) {
  for (const std::filesystem::path& file : options.files) {
    if (std::error_code error; file == "-" || !std::filesystem::is_regular_file(file, error)) {
      throw InputError("training reads its records several times, so {} must be a file",
                       Quoted(file.string()));
    }
  }
  Survey survey;
  GameReader reader(options.files);
  while (const v1::Game* game = reader.Next()) {
    if (stop.stop_requested()) throw Error("interrupted before training began");
    const Variant& variant = *reader.variant();
    if (!survey.variant) survey.variant = reader.variant();
    if (variant.encoding().name != survey.variant->encoding().name ||
        variant.rules().combat != survey.variant->rules().combat) {
      throw InputError("{} holds games of {}, which one net cannot learn along with {}",
                       Quoted(reader.path().string()), Quoted(variant.rules().name),
                       Quoted(survey.variant->rules().name));
    }
    survey.games += IsUsable(*game) ? 1 : 0;
    survey.positions += IsUsable(*game) ? game->actions_size() : 0;
  }
  for (const Damage& damage : reader.damage()) {
    if (!damage.torn) throw InputError("{}", damage.Describe());
  }
  if (survey.games == 0) throw InputError("the records hold no finished game to train on");
  survey.torn = reader.damage();
  return survey;
}

// Keeps the window full of games. If they do not all fit, it goes round the files again and again.
class Feeder {
 public:
  explicit Feeder(const OfflineOptions& options) : options_(options) {}

  void Fill(const std::stop_token& stop) {
    while (window_.bytes() < options_.recipe.window_bytes && !stop.stop_requested()) {
      holds_all_ = !AddGame();
      if (holds_all_) break;
    }
    drawn_ = added_;
  }

  // Brings in about as many new positions as were drawn.
  void Draw(Rng& rng, Samples& batch) {
    window_.Draw(options_.recipe.first_batch, rng, batch);
    for (drawn_ += options_.recipe.first_batch; !holds_all_ && added_ < drawn_;) AddGame();
    if (!holds_all_) window_.Trim(SIZE_MAX, options_.recipe.window_bytes);
  }

 private:
  // False at the end of the files.
  bool AddGame() {
    if (!reader_) reader_ = std::make_unique<GameReader>(options_.files);
    while (const v1::Game* game = reader_->Next()) {
      if (!IsUsable(*game)) continue;
      window_.Add(
          SamplesOf(*reader_->variant(), *game, static_cast<float>(options_.recipe.lambda)));
      added_ += game->actions_size();
      return true;
    }
    reader_.reset();
    return false;
  }

  const OfflineOptions& options_;
  std::unique_ptr<GameReader> reader_;
  ReplayWindow window_;
  bool holds_all_ = false;
  int64_t added_ = 0;
  int64_t drawn_ = 0;
};

}  // namespace

OfflineResult TrainOffline(const OfflineOptions& options, const std::stop_token& stop,
                           const std::function<void(const OfflineProgress&)>& progress) {
  const Survey survey = SurveyRecords(options, stop);
  const double steps = options.steps > 0
                           ? static_cast<double>(options.steps)
                           : std::ceil(options.epochs * static_cast<double>(survey.positions) /
                                       options.recipe.first_batch);
  const std::unique_ptr<Trainer> trainer =
      MakeTrainer(options.recipe.TrainerFor(survey.variant->encoding(), options.seed));
  Feeder feeder(options);
  feeder.Fill(stop);

  OfflineProgress state;
  Samples batch;
  while (state.done < 1 && !stop.stop_requested()) {
    Rng rng = Rng::For(options.seed, state.steps + 1, Stream::kTraining);
    feeder.Draw(rng, batch);
    const Losses losses =
        trainer->Step(batch, options.recipe.LearningRate(state.steps, state.done));
    state.losses.Follow(losses, ++state.steps);
    state.done = static_cast<double>(state.steps) / steps;
    progress(state);
  }
  trainer->UpdateAverage(0);
  return {Model::For(*survey.variant, sparse::kArchitecture, trainer->Export(), state.steps,
                     survey.games),
          survey.positions, state.losses, survey.torn};
}

}  // namespace alea
