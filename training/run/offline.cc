#include "alea/training/run/offline.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

#include "alea/core/eval/model_choice.h"
#include "alea/core/util/error.h"
#include "alea/core/util/stopwatch.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/play/threads.h"
#include "alea/selfplay/records/seen_games.h"
#include "alea/training/nets/net_kinds.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/run/capacity.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

// A game without a result has nothing to teach the value head.
bool IsUsable(const v1::Game& game) {
  return game.result() != v1::RESULT_UNSPECIFIED && game.actions_size() > 0;
}

// Goes by a game's start and actions, never by where it is stored, so that its copies are all on
// one side, whatever the files and the seed.
bool IsHeldOut(const v1::Game& game, double share) {
  uint64_t hash = 0;
  for (const char letter : game.start()) hash = Mix(hash + static_cast<uint8_t>(letter));
  for (const uint32_t action : game.actions()) hash = Mix(hash + action);
  return Rng(hash).Uniform() < share;
}

struct Survey {
  // The rules with the most positions, and whether others play differently.
  std::shared_ptr<const Variant> variant;
  bool mixed = false;
  int64_t games = 0;
  int64_t positions = 0;
  int64_t copies = 0;
  // The share that is held out, and what it comes to.
  double held_share = 0;
  Validation held;
  std::vector<Damage> damage;
};

Survey SurveyRecords(const OfflineOptions& options, const std::stop_token& stop) {
  for (const std::filesystem::path& file : options.files) {
    if (std::error_code error; file == "-" || !std::filesystem::is_regular_file(file, error)) {
      throw InputError("training reads its records several times, so {} must be a file",
                       Quoted(file.string()));
    }
  }
  Survey survey{.held_share = options.validation};
  SeenGames seen;
  std::unordered_map<size_t, int64_t> positions_by_rules;
  int64_t most_positions = 0;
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
    if (!IsUsable(*game) || !seen.Add(variant.rules(), *game)) continue;
    const auto [count, is_new] =
        positions_by_rules.try_emplace(std::hash<std::string>()(variant.rules().toml));
    if (is_new && !PlayAlike(variant.rules(), survey.variant->rules())) survey.mixed = true;
    count->second += game->actions_size();
    if (count->second > most_positions) {
      most_positions = count->second;
      survey.variant = reader.variant();
    }
    ++survey.games;
    survey.positions += game->actions_size();
    if (IsHeldOut(*game, survey.held_share)) {
      ++survey.held.games;
      survey.held.positions += game->actions_size();
    }
  }
  for (const Damage& damage : reader.damage()) {
    if (damage.foreign) throw InputError("{}", damage.Describe());
  }
  if (seen.has_rival_labels()) {
    throw InputError("the records hold games both before and after `records relabel`; give one");
  }
  if (survey.games == 0) throw InputError("the records hold no finished game to train on");
  if (survey.held.games == survey.games) {
    survey.held_share = 0;
    survey.held = {};
  }
  survey.copies = seen.copies();
  survey.damage = reader.damage();
  return survey;
}

// Keeps the window full of games. If they do not all fit, it goes round the files again and again.
class Feeder {
 public:
  Feeder(const OfflineOptions& options, const Recipe& recipe, double held_share)
      : options_(options), recipe_(recipe), held_share_(held_share) {}

  void Fill(const std::stop_token& stop) {
    while (window_.bytes() < recipe_.window_bytes && !stop.stop_requested()) {
      holds_all_ = !AddGame();
      if (holds_all_) break;
    }
    drawn_ = added_;
  }

  // First brings in about as many new positions as are drawn.
  SampleSource Draw(Rng& rng) {
    for (drawn_ += recipe_.first_batch; !holds_all_ && added_ < drawn_;) AddGame();
    if (!holds_all_) window_.Trim(SIZE_MAX, recipe_.window_bytes);
    return window_.Draw(recipe_.first_batch, rng);
  }

 private:
  // Games that are replayed and encoded together, on all threads.
  struct Lot {
    std::vector<std::pair<std::shared_ptr<const Variant>, v1::Game>> games;
    bool ends_files = false;
  };
  static constexpr int kLotPositions = 8192;

  // False at the end of the files.
  bool AddGame() {
    while (ready_.empty()) Encode();
    std::optional<PackedGame>& game = ready_.front();
    const bool is_game = game.has_value();
    if (is_game) {
      added_ += static_cast<int64_t>(game->size());
      window_.Add(*std::move(game));
    }
    ready_.pop_front();
    return is_game;
  }

  // One thread reads the next lot meanwhile.
  void Encode() {
    const Lot lot = std::exchange(next_, {});
    ready_.resize(lot.games.size() + (lot.ends_files ? 1 : 0));
    ParallelFor(1 + lot.games.size(), options_.threads, [&](size_t task) {
      if (task == 0) return Read();
      const auto& [variant, game] = lot.games[task - 1];
      ready_[task - 1].emplace(SamplesOf(*variant, game, static_cast<float>(recipe_.lambda)));
    });
  }

  void Read() {
    const bool starts_files = !reader_;
    if (starts_files) reader_ = std::make_unique<GameReader>(options_.files);
    int positions = 0;
    while (const v1::Game* game = reader_->Next()) {
      if (!IsUsable(*game) || IsHeldOut(*game, held_share_)) continue;
      if (!seen_.Add(reader_->variant()->rules(), *game)) continue;
      next_.games.emplace_back(reader_->variant(), *game);
      positions += game->actions_size();
      if (positions >= kLotPositions) return;
    }
    if (starts_files && positions == 0) throw Error("the records lost their games during training");
    next_.ends_files = true;
    reader_.reset();
    seen_ = {};
  }

  const OfflineOptions& options_;
  const Recipe& recipe_;
  const double held_share_;
  std::unique_ptr<GameReader> reader_;
  SeenGames seen_;
  Lot next_;
  // An empty one stands for the end of the files.
  std::deque<std::optional<PackedGame>> ready_;
  ReplayWindow window_;
  bool holds_all_ = false;
  int64_t added_ = 0;
  int64_t drawn_ = 0;
};

void AddLosses(const Samples& game, const Predictions& predictions, Losses& sums) {
  for (size_t leaf = 0; leaf < game.size(); ++leaf) {
    sums.value += std::pow(predictions.mover_values[leaf] - game.mover_values[leaf], 2);
    const std::span<const float> shares = game.PolicyOf(leaf);
    const std::span logits(&predictions.logits[game.leaves.key_starts[leaf]], shares.size());
    const double top = std::ranges::max(logits);
    double total = 0;
    for (size_t i = 0; i < shares.size(); ++i) {
      total += std::exp(logits[i] - top);
      sums.policy += shares[i] * (top - logits[i]);
    }
    sums.policy += std::reduce(shares.begin(), shares.end()) * std::log(total);
  }
}

// Scores the model as agents will run it.
Validation Validate(const Model& model, const OfflineOptions& options, const Recipe& recipe,
                    double held_share, const std::stop_token& stop) {
  const std::shared_ptr<const Net> evaluator = LoadNet(model, options.device);
  Validation validation;
  Losses sums;
  Predictions predictions;
  SeenGames seen;
  GameReader reader(options.files);
  for (const v1::Game* game; !stop.stop_requested() && (game = reader.Next()) != nullptr;) {
    if (!IsUsable(*game) || !IsHeldOut(*game, held_share)) continue;
    if (!seen.Add(reader.variant()->rules(), *game)) continue;
    const Samples samples = SamplesOf(*reader.variant(), *game, static_cast<float>(recipe.lambda));
    evaluator->Evaluate(samples.leaves, predictions);
    AddLosses(samples, predictions, sums);
    ++validation.games;
    validation.positions += game->actions_size();
  }
  const auto count = static_cast<double>(std::max<int64_t>(validation.positions, 1));
  validation.losses = {sums.value / count, sums.policy / count};
  return validation;
}

Recipe RecipeOf(const OfflineOptions& options, double positions, const Encoding& encoding) {
  Settings settings = options.recipe;
  ChooseNet(positions, encoding, options.start, settings);
  return Recipe::Read(settings);
}

}  // namespace

OfflineResult TrainOffline(const OfflineOptions& options, const std::stop_token& stop,
                           const std::function<void(const OfflineProgress&)>& progress) {
  // A bad key must not wait for the survey.
  RecipeOf(options, 0, {});
  const Survey survey = SurveyRecords(options, stop);
  const auto positions = static_cast<double>(survey.positions - survey.held.positions);
  const Recipe recipe = RecipeOf(options, positions, survey.variant->encoding());
  const double steps = options.steps > 0
                           ? static_cast<double>(options.steps)
                           : std::ceil(options.epochs * positions / recipe.first_batch);
  TrainerOptions trainer_options =
      recipe.TrainerFor(*survey.variant, options.seed, options.device, options.start);
  trainer_options.threads = options.threads;
  const std::unique_ptr<Trainer> trainer = MakeTrainer(trainer_options);
  Feeder feeder(options, recipe, survey.held_share);
  WithThreads(options.threads, [&] { feeder.Fill(stop); });

  OfflineProgress state;
  const double cpu_before = ProcessCpuSeconds();
  const Stopwatch stopwatch;
  WithThreads(options.threads, [&] {
    while (state.done < 1 && !stop.stop_requested()) {
      Rng rng = Rng::For(options.seed, state.steps + 1, Stream::kTraining);
      const Losses losses = trainer->StepOn(recipe.first_batch, feeder.Draw(rng),
                                            recipe.LearningRate(state.steps, state.done));
      state.losses.Follow(losses, ++state.steps);
      state.done = static_cast<double>(state.steps) / steps;
      progress(state);
    }
  });
  const auto samples = static_cast<double>(state.steps * recipe.first_batch);
  const double cpu_speed = samples / (ProcessCpuSeconds() - cpu_before);
  const double speed = samples / stopwatch.Seconds();
  trainer->UpdateAverage(0);
  const ModelInfo start = options.start != nullptr ? options.start->info : ModelInfo();
  OfflineResult result{
      .model = Model::For(*survey.variant, recipe.architecture, trainer->Export(),
                          start.steps + state.steps, start.games + survey.games - survey.held.games,
                          trainer_options.encoding.version),
      .games = survey.games,
      .positions = survey.positions,
      .copies = survey.copies,
      .mixed_rules = survey.mixed,
      .steps = state.steps,
      .losses = state.losses,
      .samples_per_cpu_second = cpu_speed,
      .samples_per_second = speed,
      .damage = survey.damage};
  if (survey.held.games > 0) {
    result.validation = Validate(result.model, options, recipe, survey.held_share, stop);
  }
  return result;
}

}  // namespace alea
