#include "alea/service/rpc/wire.h"

#include <algorithm>
#include <numeric>

#include "alea/core/util/error.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/wire_fields.h"
#include "alea/service/rpc/limits.h"

namespace alea {
namespace {

using Numbers = google::protobuf::RepeatedField<uint32_t>;

std::vector<uint32_t> StartsOf(const Numbers& counts, int total, std::string_view what) {
  if (std::accumulate(counts.begin(), counts.end(), int64_t{0}) != total) {
    throw InputError("the {} counts do not add up to the {} entries sent", what, total);
  }
  std::vector<uint32_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

uint16_t Narrow(uint32_t index) {
  if (index > UINT16_MAX) {
    throw InputError("a feature, slot or class of {} is out of range for any model", index);
  }
  return static_cast<uint16_t>(index);
}

}  // namespace

void ParseRequest(std::string_view bytes, google::protobuf::Message& request) {
  CheckCount("the request's fields", CountWireFields(bytes, *request.GetDescriptor()).all,
             kMaxRequestFields);
  if (!request.ParseFromString(bytes)) {
    throw InputError("the request is not a well-formed {}", request.GetTypeName());
  }
}

v1::ModelInfo ToProto(const ModelInfo& info) {
  v1::ModelInfo message;
  message.set_id(info.id);
  message.set_architecture(info.architecture);
  message.set_encoding(info.encoding);
  message.set_encoding_version(info.encoding_version);
  *message.mutable_rules() = ToProto(info.rules);
  message.set_setup(info.rules.setup);
  message.set_combat(info.rules.combat);
  message.set_steps(info.steps);
  message.set_games(info.games);
  message.set_built_in(info.built_in);
  message.set_search(info.search);
  message.mutable_constants()->insert(info.constants.begin(), info.constants.end());
  return message;
}

ModelInfo FromProto(const v1::ModelInfo& info) {
  return {.id = info.id(),
          .architecture = info.architecture(),
          .encoding = info.encoding(),
          .encoding_version = static_cast<int>(info.encoding_version()),
          .rules = {info.rules().name(), info.setup(), info.combat(), info.rules().toml()},
          .steps = static_cast<int64_t>(info.steps()),
          .games = static_cast<int64_t>(info.games()),
          .search = info.search(),
          .constants = {info.constants().begin(), info.constants().end()},
          .built_in = info.built_in()};
}

void ToProto(const LeafBatch& leaves, v1::EncodedLeaves& message) {
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    message.add_feature_counts(leaves.FeaturesOf(leaf).size());
    message.add_action_counts(leaves.KeysOf(leaf).size());
  }
  message.mutable_features()->Add(leaves.features.begin(), leaves.features.end());
  const auto write = [&](uint16_t PolicyKey::* index, auto* field) {
    field->Resize(static_cast<int>(leaves.keys.size()), 0);
    std::ranges::transform(leaves.keys, field->mutable_data(), index);
  };
  write(&PolicyKey::slot, message.mutable_slots());
  write(&PolicyKey::action_class, message.mutable_classes());
  write(&PolicyKey::second_slot, message.mutable_second_slots());
  write(&PolicyKey::second_class, message.mutable_second_classes());
}

LeafBatch FromProto(const v1::EncodedLeaves& message) {
  if (message.feature_counts_size() != message.action_counts_size() ||
      message.slots_size() != message.classes_size()) {
    throw InputError("each leaf needs both of its counts, and each action a slot and a class");
  }
  CheckCount("leaves", message.feature_counts_size(), kMaxBatchLeaves);
  // Their logits must fit in a message.
  CheckCount("actions", message.slots_size(), kMaxBatchActions);
  LeafBatch leaves;
  leaves.feature_starts = StartsOf(message.feature_counts(), message.features_size(), "feature");
  leaves.key_starts = StartsOf(message.action_counts(), message.slots_size(), "action");
  leaves.features.resize(message.features_size());
  std::ranges::transform(message.features(), leaves.features.begin(), Narrow);
  leaves.keys.resize(message.slots_size());
  const auto read = [&](const auto& field, uint16_t PolicyKey::* index) {
    if (!field.empty() && field.size() != message.slots_size()) {
      throw InputError("second slots and second classes must be one for each action, or none");
    }
    for (int i = 0; i < field.size(); ++i) leaves.keys[i].*index = Narrow(field[i]);
  };
  read(message.slots(), &PolicyKey::slot);
  read(message.classes(), &PolicyKey::action_class);
  read(message.second_slots(), &PolicyKey::second_slot);
  read(message.second_classes(), &PolicyKey::second_class);
  return leaves;
}

}  // namespace alea
