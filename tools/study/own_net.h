#pragma once

// A net for rules that no shipped net has learned.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>

#include "alea/core/game/variant.h"

namespace alea::cli {

bool HasShippedNet(const Variant& variant);

struct Lesson {
  const Variant& variant;
  // Gets the model. Until it is finished, the run is in a folder beside it.
  std::filesystem::path file;
  // A model to go on from. Without one that reads these rules it is the nearest shipped net, if any
  // does.
  std::filesystem::path earlier;
  // Of one core. It learns for as many games as should take that long.
  double seconds = 0;
  uint64_t seed = 0;
  int threads = 1;
};

// The same lesson always gives the same net. Does nothing if the file is there, and throws
// `InputError` if that learned other rules. False if interrupted; the same call then goes on.
bool LearnNet(const Lesson& lesson, const std::stop_token& stop,
              const std::function<void(double done)>& progress);

}  // namespace alea::cli
