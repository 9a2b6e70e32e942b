#pragma once

// Training on records that already exist.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/training/run/recipe.h"

namespace alea {

struct OfflineOptions {
  std::vector<std::filesystem::path> files;
  // The keys of `Recipe`. The net that they leave open is chosen by the number of positions.
  Settings recipe;
  // How often each position is trained on, on average.
  double epochs = 4;
  // If positive, this many steps are taken instead.
  int64_t steps = 0;
  // The share of the games that is held out.
  double validation = 0.05;
  // May be null.
  const Model* start = nullptr;
  Device device = Device::kCpu;
  int threads = 1;
  uint64_t seed = 0;
};

struct OfflineProgress {
  // From 0 to 1.
  double done = 0;
  int64_t steps = 0;
  // Smoothed over the latest steps.
  Losses losses;
};

// The finished model on the games that were held out.
struct Validation {
  int64_t games = 0;
  int64_t positions = 0;
  Losses losses;
};

struct OfflineResult {
  Model model;
  // With those that were held out.
  int64_t games = 0;
  int64_t positions = 0;
  // Games that were left out, as copies of others.
  int64_t copies = 0;
  // The games' rules play differently. The model has those with the most positions.
  bool mixed_rules = false;
  // Of this training. The model's count goes on from that of the model it started from.
  int64_t steps = 0;
  Losses losses;
  Validation validation;
  // Positions trained on for each second of the calling thread's CPU time.
  double samples_per_cpu_second = 0;
  double samples_per_second = 0;
  // What could not be read, such as the end of a running or killed writer's file.
  std::vector<Damage> damage;
};

// Streams the games through the replay window, so memory stays within its limit. Throws
// `InputError` for corrupt records, or games of different families or combat rules. On `stop`, the
// model is returned as it stands.
OfflineResult TrainOffline(const OfflineOptions& options, const std::stop_token& stop,
                           const std::function<void(const OfflineProgress&)>& progress);

}  // namespace alea
