#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/training/targets/samples.h"
#include "alea/v1/record.pb.h"

namespace alea {

inline constexpr int kSampleFormatVersion = 1;

// The contents of a file of samples, which docs/formats.md specifies: whole games under one set of
// rules.
class SampleFile {
 public:
  // `lambda` is that of the value's target.
  explicit SampleFile(double lambda) : lambda_(lambda) {}

  bool Fits(const Variant& variant) const {
    return size() == 0 || variant.rules().toml == rules_.toml;
  }
  // In positions.
  size_t size() const { return samples_.size(); }

  // The variant must fit. Throws `InputError`, with nothing added, if the game does not replay.
  void Add(const Variant& variant, const v1::Game& game);
  std::string Serialize() const;

 private:
  double lambda_;
  RuleSet rules_;
  Encoding encoding_;
  Samples samples_;
  std::vector<uint64_t> game_indices_;
  std::vector<uint32_t> plies_;
  std::vector<uint32_t> played_;
  std::vector<uint8_t> white_to_act_;
  std::vector<float> mover_results_;
  std::vector<ActionCode> actions_;
};

}  // namespace alea
