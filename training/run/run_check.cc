#include "alea/training/run/run_check.h"

#include <memory>
#include <optional>

#include "alea/core/eval/model_list.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/shard_folder.h"
#include "alea/training/run/record_survey.h"
#include "alea/training/run/run_folder.h"
#include "alea/training/run/run_recipes.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

// Those that the run can do without.
void NoteMissingFiles(const fs::path& run, const Checkpoint& saved,
                      std::vector<std::string>& warnings) {
  const auto note = [&](const fs::path& file, std::string_view problem) {
    warnings.push_back(fmt::format("{} {}", Quoted(file.string()), problem));
  };
  if (!fs::exists(run / "id")) note(run / "id", "is missing, so workers will see a new run");
  const fs::path metrics = run / "metrics.jsonl";
  if ((fs::exists(metrics) ? fs::file_size(metrics) : 0) < saved.metrics_bytes) {
    note(metrics, "is missing or cut short, so earlier metrics are lost");
  }
  for (const fs::path& model : ReadModelList(run)) {
    if (!fs::exists(model)) note(model, "is missing");
  }
}

}  // namespace

std::vector<std::string> CheckRun(const fs::path& run, const Variant& variant,
                                  const Settings& settings, const Recipe& recipe,
                                  TrainerOptions trainer) {
  const std::optional<Checkpoint> checkpoint = RunFolder::Check(run, variant.rules());
  trainer.device = Device::kCpu;
  const std::unique_ptr<Trainer> net = MakeTrainer(trainer);
  if (!checkpoint) return {};
  net->Restore(checkpoint->trainer);

  std::vector<std::string> notices =
      SurveyRunRecords(run, variant, recipe, *checkpoint, [](uint64_t) {}).warnings;
  NoteMissingFiles(run, *checkpoint, notices);
  for (std::string& warning : notices) warning.insert(0, "warning: ");
  const std::vector<std::string> changes = RecipeChanges(run, settings, checkpoint->steps);
  notices.insert(notices.end(), changes.begin(), changes.end());
  if (checkpoint->seed.value_or(trainer.seed) != trainer.seed) {
    notices.push_back(fmt::format("From step {} on, the seed is {}; it was {}", checkpoint->steps,
                                  trainer.seed, *checkpoint->seed));
  }
  if (!checkpoint->book.empty() && checkpoint->book != BookChecksum(variant.rules())) {
    notices.push_back(fmt::format("From step {} on, the book has other starts", checkpoint->steps));
  }
  return notices;
}

}  // namespace alea
