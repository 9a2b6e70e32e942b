#include "alea/training/run/checkpoint.h"

#include <algorithm>
#include <array>
#include <utility>

#include <nlohmann/json.hpp>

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
  visit("cpu_seconds", checkpoint.clock.cpu_seconds);
  visit("budget_games", checkpoint.clock.budget_games);
  visit("budget_cpu_seconds", checkpoint.clock.budget_cpu_seconds);
  visit("metrics_bytes", checkpoint.metrics_bytes);
  visit("recorded_games", checkpoint.recorded_games);
  visit("recorded_positions", checkpoint.recorded_positions);
  visit("sessions", checkpoint.sessions);
  visit("init_steps", checkpoint.init_steps);
  visit("init_games", checkpoint.init_games);
}

// The first checkpoints had fewer counters. The model that was saved with one has its games.
void AddLaterCounters(const fs::path& run, TensorFile& file) {
  file.metadata.insert({{"cpu_seconds", "0"}, {"budget_games", "0"}, {"budget_cpu_seconds", "0"}});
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

std::string PrefixOf(size_t entry) { return fmt::format("kept.{}.", entry); }

void PutKept(KeptModels kept, TensorFile& file) {
  if (kept.entries.empty()) return;
  nlohmann::json json = {{"past", kept.past},
                         {"rounds", nlohmann::json::array()},
                         {"taken_games", kept.taken_games},
                         {"index_offset", kept.index_offset}};
  for (size_t i = 0; i < kept.entries.size(); ++i) {
    auto& [steps, games, weights] = kept.entries[i];
    json["models"].push_back({steps, games});
    for (auto& [name, tensor] : weights) file.tensors[PrefixOf(i) + name] = std::move(tensor);
  }
  for (const auto& [first, end, model, past] : kept.rounds) {
    json["rounds"].push_back({first, end, model, past});
  }
  file.metadata["kept"] = json.dump();
}

// Takes their tensors out of `file`.
KeptModels TakeKept(TensorFile& file, const std::string& name) try {
  constexpr size_t kMostBytes = 2048;
  if (!file.metadata.contains("kept")) return {};
  const auto json = nlohmann::json::parse(file.metadata["kept"].substr(0, kMostBytes));
  KeptModels kept{.past = json.at("past").get<std::vector<size_t>>(),
                  .taken_games = json.at("taken_games").get<int64_t>(),
                  .index_offset = json.at("index_offset").get<int64_t>()};
  for (const auto& [steps, games] : json.at("models").get<std::vector<std::array<int64_t, 2>>>()) {
    const std::string prefix = PrefixOf(kept.entries.size());
    Tensors& weights = kept.entries.emplace_back(KeptModels::Entry{steps, games}).weights;
    for (auto it = file.tensors.lower_bound(prefix);
         it != file.tensors.end() && it->first.starts_with(prefix); it = file.tensors.erase(it)) {
      weights[it->first.substr(prefix.size())] = std::move(it->second);
    }
  }
  const auto is_kept = [&](size_t place) { return place < kept.entries.size(); };
  bool is_sound = std::ranges::all_of(kept.past, is_kept);
  for (const auto& [first, end, model, past] :
       json.at("rounds").get<std::vector<std::array<uint32_t, 4>>>()) {
    is_sound = is_sound && is_kept(model) && is_kept(past) && first < end &&
               (kept.rounds.empty() ? first <= kept.taken_games && kept.taken_games <= end
                                    : first == kept.rounds.back().end);
    kept.rounds.push_back({first, end, model, past});
  }
  if (!is_sound) throw InputError("{} is damaged: its kept models do not fit together", name);
  return kept;
} catch (const nlohmann::json::exception& error) {
  throw InputError("{} is damaged: {}", name, error.what());
}

}  // namespace

std::string NameAndVersionOf(const Encoding& encoding) {
  return fmt::format("{} {}", encoding.name, encoding.version);
}

const Encoding& EncodingOf(const Checkpoint& checkpoint, const Encoding& now) {
  const auto found = std::ranges::find(now.earlier, checkpoint.encoding, NameAndVersionOf);
  const Encoding& own = found != now.earlier.end() ? *found : now;
  if (checkpoint.encoding == NameAndVersionOf(own)) return own;
  throw InputError(
      "the run's net reads the inputs {}, and this game now gives {}; choose a new folder",
      Quoted(checkpoint.encoding), Quoted(NameAndVersionOf(now)));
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
  KeptModels kept = TakeKept(file, name);
  Checkpoint checkpoint{.seed = ParseNumber<uint64_t>(file.metadata["seed"]),
                        .book = file.metadata["book"],
                        .encoding = file.metadata["encoding"],
                        .trainer = std::move(file.tensors),
                        .kept = std::move(kept)};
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
  if (checkpoint.seed) file.metadata["seed"] = std::to_string(*checkpoint.seed);
  if (!checkpoint.book.empty()) file.metadata["book"] = checkpoint.book;
  PutKept(std::move(checkpoint.kept), file);
  WriteFileAtomically(CheckpointIn(run), SerializeTensors(file));
}

}  // namespace alea
