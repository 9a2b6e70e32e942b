#include "alea/training/targets/sample_file.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "alea/core/eval/safetensors.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

using Json = nlohmann::ordered_json;

// A safetensors file of integer and float columns. Add the widest types first, to keep all aligned.
class ColumnFile {
 public:
  explicit ColumnFile(Json metadata) { header_["__metadata__"] = std::move(metadata); }

  template <typename T>
  void Add(const char* name, const char* dtype, const std::vector<T>& values) {
    const size_t begin = data_.size();
    data_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    header_[name] = {{"dtype", dtype},
                     {"shape", Json::array({values.size()})},
                     {"data_offsets", {begin, data_.size()}}};
  }

  std::string Serialize() const {
    return FrameHeader(header_.dump(-1, ' ', false, Json::error_handler_t::replace)) + data_;
  }

 private:
  Json header_;
  std::string data_;
};

}  // namespace

void SampleFile::Add(const Variant& variant, const v1::Game& game) {
  const Samples samples = SamplesOf(variant, game, static_cast<float>(lambda_));
  if (size() == 0) {
    rules_ = variant.rules();
    encoding_ = variant.encoding();
  }
  for (size_t leaf = 0; leaf < samples.size(); ++leaf) {
    samples_.leaves.Add(samples.leaves.FeaturesOf(leaf), samples.leaves.KeysOf(leaf));
    samples_.mover_values.push_back(samples.mover_values[leaf]);
  }
  samples_.policy.insert(samples_.policy.end(), samples.policy.begin(), samples.policy.end());
  Replay(variant, game, [&](const Position& position, int ply, Step step) {
    game_indices_.push_back(game.index());
    plies_.push_back(ply);
    played_.push_back(step.action);
    white_to_act_.push_back(position.ToAct() == Player::kWhite ? 1 : 0);
    mover_results_.push_back(ValueFor(position.ToAct(), WhiteValue(ResultOf(game))));
    actions_.insert(actions_.end(), position.Actions().begin(), position.Actions().end());
  });
}

std::string SampleFile::Serialize() const {
  const LeafBatch& leaves = samples_.leaves;
  const auto column = [&](uint16_t PolicyKey::* index) {
    std::vector<uint16_t> indices(leaves.keys.size());
    std::ranges::transform(leaves.keys, indices.begin(), index);
    return indices;
  };
  ColumnFile file({{"format", "alea-samples"},
                   {"format_version", std::to_string(kSampleFormatVersion)},
                   {"encoding", encoding_.name},
                   {"encoding_version", std::to_string(encoding_.version)},
                   {"features", std::to_string(encoding_.features)},
                   {"slots", std::to_string(encoding_.slots)},
                   {"classes", std::to_string(encoding_.classes)},
                   {"game", rules_.name},
                   {"rules", rules_.toml},
                   {"lambda", fmt::format("{}", lambda_)}});
  file.Add("game_indices", "U64", game_indices_);
  file.Add("plies", "U32", plies_);
  file.Add("played", "U32", played_);
  file.Add("feature_starts", "U32", leaves.feature_starts);
  file.Add("action_starts", "U32", leaves.key_starts);
  file.Add("actions", "U32", actions_);
  file.Add("mover_values", "F32", samples_.mover_values);
  file.Add("mover_results", "F32", mover_results_);
  file.Add("policy", "F32", samples_.policy);
  file.Add("features", "U16", leaves.features);
  file.Add("slots", "U16", column(&PolicyKey::slot));
  file.Add("classes", "U16", column(&PolicyKey::action_class));
  file.Add("second_slots", "U16", column(&PolicyKey::second_slot));
  file.Add("second_classes", "U16", column(&PolicyKey::second_class));
  file.Add("white_to_act", "BOOL", white_to_act_);
  return file.Serialize();
}

}  // namespace alea
