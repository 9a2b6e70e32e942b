#include "alea/training/report/run_summary.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "alea/core/eval/model.h"
#include "alea/core/eval/model_list.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/training/run/checkpoint.h"
#include "alea/training/run/run_folder.h"
#include "alea/training/run/run_recipes.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxMetricsBytes = size_t{1} << 30;

std::string BudgetOf(const RunClock& clock) {
  if (clock.budget_games > 0) return WithCommas(clock.budget_games) + " games";
  if (clock.budget_cpu_seconds > 0) {
    return fmt::format("{:g} CPU-minutes", clock.budget_cpu_seconds / 60);
  }
  const bool had_others = clock.seconds > clock.stretch_seconds + clock.stretch_done / 2 + 1;
  return fmt::format("{:g} minutes{}", clock.stretch_seconds / 60,
                     had_others ? fmt::format(", of {:.1f} in all", clock.seconds / 60) : "");
}

// A save writes a line of progress first. Leaves all points without, unless every line has its
// time.
void AddCpuTimes(const fs::path& file, std::vector<CurvePoint>& points) {
  if (std::error_code error; !fs::exists(file, error)) return;
  const std::string text = ReadFile(file, kMaxMetricsBytes);
  std::vector<double> seconds;
  while (seconds.size() < points.size() && points[seconds.size()].games == 0) seconds.push_back(0);
  // A learner may be writing the last line.
  for (const auto line : Split(std::string_view(text).substr(0, text.rfind('\n') + 1), '\n')) {
    if (Trim(line).empty()) continue;
    try {
      const auto json = nlohmann::json::parse(line);
      if (!json.contains("cpu_seconds")) return;
      while (seconds.size() < points.size() &&
             json.at("steps").get<double>() >= points[seconds.size()].steps &&
             json.at("games").get<double>() >= points[seconds.size()].games) {
        seconds.push_back(std::clamp(json.at("cpu_seconds").get<double>(), 0.0, 1e18));
      }
    } catch (const nlohmann::json::exception& error) {
      throw InputError("{} is damaged: {}", Quoted(file.string()), error.what());
    }
  }
  for (size_t i = 0; i < seconds.size(); ++i) points[i].cpu_seconds = seconds[i];
}

}  // namespace

RunSummary RunSummary::Read(const fs::path& run, size_t most_models) {
  if (!RunFolder::RulesFileOf(run)) {
    throw InputError("{} is not a run's folder", Quoted(run.string()));
  }
  const Checkpoint checkpoint = ReadCheckpoint(run).value_or(Checkpoint());
  RunSummary summary{.name = run.string(), .seed = checkpoint.seed};
  for (const fs::path& file : SpreadModelsIn(run, most_models)) {
    const ModelInfo info = Model::Load(file).info;
    if (!summary.variant) {
      summary.variant = LoadStoredVariant(info.rules.toml, Quoted(file.string()));
    }
    summary.points.push_back({file, info.id, info.steps - checkpoint.init_steps,
                              std::max<int64_t>(info.games - checkpoint.init_games, 0)});
  }
  summary.settings = RecipeHistoryOf(run);
  summary.settings["budget"] = BudgetOf(checkpoint.clock);
  summary.settings["first weights"] =
      checkpoint.init_steps == 0
          ? "random"
          : fmt::format("a model of {} steps and {} games", WithCommas(checkpoint.init_steps),
                        WithCommas(checkpoint.init_games));
  AddCpuTimes(run / "metrics.jsonl", summary.points);
  return summary;
}

}  // namespace alea
