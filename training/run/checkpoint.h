#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/eval/safetensors.h"
#include "alea/core/game/encoding.h"

namespace alea {

// A run's time. A stretch is what one `--minutes` asked for, over any number of sessions.
struct RunClock {
  double seconds = 0;
  double stretch_seconds = 0;
  double stretch_done = 0;
  // Of the learner and its workers.
  double cpu_seconds = 0;
  // The budget that the run was last given, unless that was a stretch.
  int64_t budget_games = 0;
  double budget_cpu_seconds = 0;
};

// The models that are still to play, beside the newest.
struct KeptModels {
  struct Entry {
    int64_t steps = 0;
    int64_t games = 0;
    Tensors weights;
  };
  // Games `first` up to `end` of a run that repeats, with the places of their models in `entries`.
  struct Round {
    int64_t first = 0;
    int64_t end = 0;
    size_t model = 0;
    size_t past = 0;
  };

  std::vector<Entry> entries;
  // The places of those that stand for the run's past.
  std::vector<size_t> past;
  std::vector<Round> rounds;
  // With rounds: the games that the learner had taken in, and a game's index less its number.
  int64_t taken_games = 0;
  int64_t index_offset = 0;
};

// All that a learner keeps besides its records.
struct Checkpoint {
  int64_t steps = 0;
  // The positions that the learner had taken in.
  int64_t positions = 0;
  // Samples that they had earned and no step had drawn.
  double credit = 0;
  RunClock clock;
  // How much of the metrics had been written.
  uint64_t metrics_bytes = 0;
  // What the records held, and how often a learner had started.
  int64_t recorded_games = 0;
  int64_t recorded_positions = 0;
  int64_t sessions = 0;
  // Of the model that the run started from. Its own models count on from these.
  int64_t init_steps = 0;
  int64_t init_games = 0;
  // Runs of the first release have none.
  std::optional<uint64_t> seed;
  // The `BookChecksum` of its starts, if it has a book.
  std::string book;
  // The name and version of the inputs that the weights read: "board 1".
  std::string encoding;
  // From `Trainer::Save`.
  Tensors trainer;
  KeptModels kept;
};

// For `Checkpoint::encoding`.
std::string NameAndVersionOf(const Encoding& encoding);
// The version of `now` that a run began with, and goes on with. Throws `InputError` if there is
// none.
const Encoding& EncodingOf(const Checkpoint& checkpoint, const Encoding& now);

std::filesystem::path CheckpointIn(const std::filesystem::path& run);
// Nothing if the run has not saved yet. Throws `InputError` if its checkpoint is damaged or gone.
std::optional<Checkpoint> ReadCheckpoint(const std::filesystem::path& run);
void WriteCheckpoint(const std::filesystem::path& run, Checkpoint checkpoint);

}  // namespace alea
