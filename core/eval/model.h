#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "alea/core/eval/safetensors.h"
#include "alea/core/game/variant.h"

namespace alea {

inline constexpr int kModelFormatVersion = 1;

// What a model file says about itself.
struct ModelInfo {
  // The step and the weights' checksum, as "00001200-9f3a11c2". Ids of one run sort by age.
  std::string id;
  std::string architecture;
  std::string encoding;
  int encoding_version = 0;
  // The game that it learned.
  RuleSet rules;
  // Training steps, and games played for them.
  int64_t steps = 0;
  int64_t games = 0;
  // The kind of search that plays it best, if that has been measured: "minimax" or "mcts".
  std::string search;
  // The constants that have been tuned for it, under keys such as "mcts.exploration".
  std::map<std::string, float> constants;

  // It ships inside the program. No file says so.
  bool built_in = false;

  // From a model file's metadata. Throws `InputError`.
  static ModelInfo Of(std::map<std::string, std::string> metadata, std::string_view source);

  bool Reads(const Encoding& inputs) const {
    return encoding == inputs.name && inputs.OfVersion(encoding_version) != nullptr;
  }
  // Throws `InputError` unless the model reads `variant`'s inputs and learned its combat rule.
  // `transfer` allows another combat rule.
  void CheckFits(const Variant& variant, bool transfer) const;
};

// A trained net, as stored.
struct Model {
  ModelInfo info;
  Tensors weights;

  // It reads `encoding_version` of the variant's inputs, or with 0 the newest.
  static Model For(const Variant& variant, std::string architecture, Tensors weights, int64_t steps,
                   int64_t games, int encoding_version = 0);

  // Both throw `InputError`. `source` names the bytes in messages.
  static Model Parse(std::string_view bytes, std::string_view source);
  // A model file, or the newest model in a run's folder.
  static Model Load(const std::filesystem::path& path);

  // Throws `Error` if a weight is not finite.
  std::string Serialize() const;
};

// Where a run's folder keeps a model.
std::filesystem::path ModelPathIn(const std::filesystem::path& run, std::string_view id);
// The models of a run's folder, oldest first.
std::vector<std::filesystem::path> ModelsIn(const std::filesystem::path& run);

}  // namespace alea
