#include "alea/tools/study/own_net.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "alea/core/dice/fresh_seed.h"
#include "alea/core/eval/model_choice.h"
#include "alea/core/games/shipped_nets.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/study/effort.h"
#include "alea/service/learner/learning_loop.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

// A trained net forgets less at a lower rate, and from a wider window.
constexpr std::string_view kFineTuning = R"(
train.learning_rate = 0.0007
window.min_positions = 40000
)";

// Only a net that knows the rules a little shows how long their games are, so a first short run
// comes before the rest is planned.
constexpr double kFirstShare = 0.2;

std::optional<Model> StartFor(const Lesson& lesson) {
  const Variant& variant = lesson.variant;
  if (!lesson.earlier.empty()) {
    Model earlier = Model::Load(lesson.earlier);
    if (earlier.info.Reads(variant.encoding())) return earlier;
  }
  const auto nearness = [&](const ModelInfo& model) {
    const RuleSet& rules = variant.rules();
    // A table of odds is Riisfeldt's rule with other odds.
    const std::string combat = rules.combat == "table" ? "riisfeldt" : rules.combat;
    return std::tuple(model.Reads(variant.encoding()), model.rules.combat == combat,
                      model.rules.setup == rules.setup);
  };
  const std::vector<ModelInfo>& shipped = ShippedModelInfos();
  const auto nearest = std::ranges::max_element(shipped, {}, nearness);
  if (!nearest->Reads(variant.encoding())) return std::nullopt;
  return ShippedModel(nearest - shipped.begin());
}

// One run of `learn`, of which only the last model is kept.
bool Train(const Lesson& lesson, const std::optional<Model>& start, bool is_fine_tuning,
           const std::stop_token& stop, const std::function<void(double done)>& progress) {
  if (fs::exists(lesson.file)) {
    if (Model::Load(lesson.file).info.rules.toml == lesson.variant.rules().toml) return true;
    throw InputError("{} has learned other rules; choose another --out, or remove it",
                     Quoted(lesson.file.string()));
  }
  const Effort effort(lesson.variant, start ? std::make_shared<SparseNet>(*start) : nullptr);
  Settings recipe = ParseToml(is_fine_tuning ? kFineTuning : "", "the study's recipe");
  recipe.Merge(ParseToml("metrics.strength_share = 0\nsave.keep_models = 1", "the study's recipe"));
  LearnOptions options = {.variant = lesson.variant,
                          .run = fs::path(lesson.file).replace_extension("run"),
                          .recipe = std::move(recipe),
                          .start = start ? &*start : nullptr,
                          .seed = lesson.seed,
                          .games = effort.LearningGamesFor(lesson.seconds),
                          .threads = lesson.threads};
  // Nobody else is meant to call this learner.
  options.server.security.token = fmt::format("{:016x}{:016x}", FreshSeed(), FreshSeed());
  const LearnStatus last =
      Learn(options, stop, [&](const LearnStatus& status) { progress(status.progress); });
  if (last.progress < 1) return false;
  WriteFileAtomically(lesson.file, Model::Load(last.model).Serialize());
  fs::remove_all(options.run);
  return true;
}

}  // namespace

bool HasShippedNet(const Variant& variant) {
  return DefaultModel(ShippedModelInfos(), variant).has_value();
}

bool LearnNet(const Lesson& lesson, const std::stop_token& stop,
              const std::function<void(double done)>& progress) {
  const std::optional<Model> start = StartFor(lesson);
  if (!lesson.earlier.empty() || fs::exists(lesson.file)) {
    return Train(lesson, start, start.has_value(), stop, progress);
  }
  Lesson first = lesson;
  first.file.replace_extension("first.safetensors");
  first.seconds *= kFirstShare;
  first.seed = Mix(lesson.seed);
  Lesson rest = lesson;
  rest.seconds -= first.seconds;
  const bool learned = Train(first, start, start.has_value(), stop,
                             [&](double done) { progress(kFirstShare * done); }) &&
                       Train(rest, Model::Load(first.file), start.has_value(), stop,
                             [&](double done) { progress(std::lerp(kFirstShare, 1.0, done)); });
  if (learned) fs::remove(first.file);
  return learned;
}

}  // namespace alea::cli
