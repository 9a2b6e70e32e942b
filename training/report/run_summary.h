#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/selfplay/match/estimate.h"

namespace alea {

// A saved model, with what the run had spent on it.
struct CurvePoint {
  std::filesystem::path file;
  std::string model_id;
  int64_t steps = 0;
  int64_t games = 0;
  // Of the learner and its workers. The first release did not count it.
  std::optional<double> cpu_seconds;
  // Filled in by `RateModels`.
  Estimate elo;
};

// What a run's folder says of it. The run may still be learning.
struct RunSummary {
  std::string name;
  std::shared_ptr<const Variant> variant;
  std::optional<uint64_t> seed;
  // All else that made it what it is: its recipe by dotted key, its budget and its first weights.
  std::map<std::string, std::string> settings;
  // Oldest first. Never empty.
  std::vector<CurvePoint> points;

  // Throws `InputError`.
  static RunSummary Read(const std::filesystem::path& run, size_t most_models);
};

}  // namespace alea
