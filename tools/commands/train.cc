#include <filesystem>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/fresh_folder.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/recipe_flags.h"
#include "alea/tools/cli/record_input.h"
#include "alea/tools/cli/signals.h"
#include "alea/training/run/offline.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

class TrainCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--data DIR", data_, "Records: a folder or a file; may be repeated").Required();
    flags.Add("--out FILE", out_, "The model to write, such as net.safetensors").Required();
    flags.Add("--epochs N", options_.epochs, "How often to train on each position")
        .Range(0.001, 1e6);
    flags.Add("--steps N", steps_, "Takes this many steps instead")
        .Range(1, 1e12)
        .Excludes("--epochs");
    flags.Add("--validation SHARE", options_.validation, "The share of the games to hold out")
        .Range(0, 0.9);
    flags.Add("--force", force_, "Replaces the model if it exists");
    recipe_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    options_.recipe = recipe_.Read();
    const auto start = recipe_.init ? std::make_unique<Model>(Model::Load(*recipe_.init)) : nullptr;
    options_.start = start.get();
    options_.device = recipe_.ReadDevice();
    options_.threads = common_.threads;
    options_.files = FindRecordsToRead(data_);
    options_.steps = steps_.value_or(0);
    options_.seed = common_.seed;
    CheckOut();

    const std::stop_token stop = StopOnSignal();
    const Stopwatch stopwatch;
    Progress progress("train");
    const OfflineResult result = TrainOffline(options_, stop, [&](const OfflineProgress& now) {
      progress.Update(now.done, [&] {
        return fmt::format("loss {:.4f} value, {:.3f} policy", now.losses.value, now.losses.policy);
      });
    });
    progress.Clear();
    const bool interrupted = stop.stop_requested();
    // Half-trained weights must not take the place of a finished model, and no model that of a file
    // which has appeared meanwhile.
    if (interrupted || (!force_ && fs::exists(out_))) {
      const std::string stem = fs::path(out_).replace_extension().string();
      out_ = FreshFile(interrupted ? stem + ".partial" : stem, ".safetensors");
    }
    WriteFileAtomically(out_, result.model.Serialize());
    for (const Damage& damage : result.damage) Note("warning: " + damage.Describe());
    if (result.mixed_rules) {
      Note(
          "warning: the games have different rules; the model names those with the most positions");
    }
    if (result.copies > 0) {
      Note(fmt::format("Left out {} games that are copies of others.", WithCommas(result.copies)));
    }
    if (interrupted) Note("Interrupted; the model is written as it stood, under another name.");
    Report(result, stopwatch.Seconds());
    return interrupted ? kExitFailure : kExitOk;
  }

 private:
  // Before the training, which an unusable path or a full disk would waste.
  void CheckOut() const {
    std::error_code error;
    if (fs::is_directory(out_, error)) throw InputError("--out {} is a folder", Quoted(out_));
    if (fs::is_other(out_, error)) throw InputError("--out {} is not a file", Quoted(out_));
    std::vector<fs::path> inputs = options_.files;
    if (recipe_.file) inputs.emplace_back(*recipe_.file);
    for (const fs::path& input : inputs) {
      if (!fs::equivalent(input, out_, error)) continue;
      throw InputError("--out {} is one of the inputs; choose another", Quoted(out_));
    }
    if (fs::exists(out_, error) && !force_) {
      throw InputError("{} already exists; choose another --out, or add --force", Quoted(out_));
    }
    CreateWritableFolder(fs::absolute(out_).parent_path());
  }

  void Report(const OfflineResult& result, double seconds) const {
    const ModelInfo& info = result.model.info;
    const Validation& held = result.validation;
    if (common_.json) {
      const Json validation = {{"games", held.games},
                               {"positions", held.positions},
                               {"value_loss", held.losses.value},
                               {"policy_loss", held.losses.policy}};
      return PrintJson({{"game", info.rules.name},
                        {"games", result.games},
                        {"positions", result.positions},
                        {"copies", result.copies},
                        {"steps", result.steps},
                        {"seconds", seconds},
                        {"samples_per_cpu_second", result.samples_per_cpu_second},
                        {"samples_per_second", result.samples_per_second},
                        {"value_loss", result.losses.value},
                        {"policy_loss", result.losses.policy},
                        {"validation", held.games > 0 ? validation : Json()},
                        {"model", out_},
                        {"model_steps", info.steps},
                        {"model_games", info.games}});
    }
    PrintText("{} steps on {} positions of {} games in {:.1f} s\n", WithCommas(result.steps),
              WithCommas(result.positions), WithCommas(result.games), seconds);
    PrintText("Loss: {:.4f} value, {:.3f} policy\n", result.losses.value, result.losses.policy);
    if (held.games > 0) {
      PrintText("On the {} games held out: {:.4f} value, {:.3f} policy\n", WithCommas(held.games),
                held.losses.value, held.losses.policy);
    }
    PrintText("Model: {}\n", out_);
  }

  CommonFlags common_;
  RecipeFlags recipe_;
  OfflineOptions options_;
  std::vector<std::string> data_;
  std::string out_;
  std::optional<int64_t> steps_;
  bool force_ = false;
};

const bool train_registered = Register<TrainCommand>(
    "train", "Trains a model on records",
    "  alea train --data runs/games --out net.safetensors\n"
    "  alea train --data runs/a --out wide.safetensors --tune net.width=128 --epochs 2");

}  // namespace
}  // namespace alea::cli
