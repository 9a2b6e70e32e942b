#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "alea/selfplay/match/difficulty.h"
#include "alea/tools/cli/json.h"

namespace alea::cli {

// One entry of the JSON file in which `play --adaptive` keeps a level for each game and opponent.
// A file that holds anything else gets an `InputError`, and is left alone.
class LevelFile {
 public:
  LevelFile(std::filesystem::path path, std::string key)
      : path_(std::move(path)), key_(std::move(key)) {}

  static std::filesystem::path DefaultPath();

  AdaptiveLevel Load() const;
  void Save(const AdaptiveLevel& level) const;

 private:
  Json ReadLevels() const;
  [[noreturn]] void Refuse() const;

  std::filesystem::path path_;
  std::string key_;
};

}  // namespace alea::cli
