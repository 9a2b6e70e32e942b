#include "alea/training/run/checkpoint.h"

#include <algorithm>
#include <utility>

#include "alea/core/eval/model.h"
#include "alea/core/eval/model_list.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCheckpointFormat = "alea-checkpoint";
// Far beyond any run, and sums of such counters cannot overflow.
constexpr double kMostCounted = 1e18;

void ForEachCounter(Checkpoint& checkpoint, const auto& visit) {
  visit("steps", checkpoint.steps);
  visit("positions", checkpoint.positions);
  visit("credit", checkpoint.credit);
  visit("seconds", checkpoint.clock.seconds);
  visit("stretch_seconds", checkpoint.clock.stretch_seconds);
  visit("stretch_done", checkpoint.clock.stretch_done);
  visit("metrics_bytes", checkpoint.metrics_bytes);
  visit("recorded_games", checkpoint.recorded_games);
  visit("recorded_positions", checkpoint.recorded_positions);
  visit("sessions", checkpoint.sessions);
  visit("init_steps", checkpoint.init_steps);
  visit("init_games", checkpoint.init_games);
}

// The first checkpoints had fewer counters. The model that was saved with one has its games.
void AddLaterCounters(const fs::path& run, TensorFile& file) {
  if (file.metadata.contains("sessions")) return;
  int64_t games = 0;
  for (const fs::path& model : ModelsIn(run)) {
    if (StepOfModelFile(model) != ParseNumber<uint64_t>(file.metadata["steps"])) continue;
    try {
      games = std::max(games, Model::Load(model).info.games);
    } catch (const InputError&) {
      continue;  // The run can go on without its models.
    }
  }
  file.metadata.insert({{"recorded_games", std::to_string(games)},
                        {"recorded_positions", file.metadata["positions"]},
                        {"sessions", "0"},
                        {"init_steps", "0"},
                        {"init_games", "0"}});
}

}  // namespace

std::string NameAndVersionOf(const Encoding& encoding) {
  return fmt::format("{} {}", encoding.name, encoding.version);
}

fs::path CheckpointIn(const fs::path& run) { return run / "checkpoint.safetensors"; }

std::optional<Checkpoint> ReadCheckpoint(const fs::path& run) {
  const std::string name = Quoted(CheckpointIn(run).string());
  if (std::error_code error; !fs::exists(CheckpointIn(run), error)) {
    if (ReadModelList(run).empty()) return std::nullopt;
    throw InputError(
        "{} is missing, so the run cannot go on; a new one can start from its model, with --init",
        name);
  }
  TensorFile file = ParseTensors(ReadTensorBytes(CheckpointIn(run)), name);
  if (file.metadata["format"] != kCheckpointFormat) {
    throw InputError("{} is not a checkpoint", name);
  }
  AddLaterCounters(run, file);
  Checkpoint checkpoint{.encoding = file.metadata["encoding"], .trainer = std::move(file.tensors)};
  ForEachCounter(checkpoint, [&]<typename T>(const char* key, T& value) {
    const std::optional<T> number = ParseNumber<T>(file.metadata[key]);
    const double size = number ? static_cast<double>(*number) : -1;
    const bool is_sound = size >= 0 && size <= kMostCounted;
    if (!is_sound) {
      throw InputError("{} is damaged: its {} is {}", name, key, Quoted(file.metadata[key]));
    }
    value = *number;
  });
  return checkpoint;
}

void WriteCheckpoint(const fs::path& run, Checkpoint checkpoint) {
  TensorFile file{{{"format", kCheckpointFormat}, {"encoding", checkpoint.encoding}},
                  std::move(checkpoint.trainer)};
  ForEachCounter(checkpoint, [&](const char* key, auto value) {
    file.metadata[key] = fmt::format("{}", value);
  });
  WriteFileAtomically(CheckpointIn(run), SerializeTensors(file));
}

}  // namespace alea
