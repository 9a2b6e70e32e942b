#pragma once

// Between our types and the service's messages.

#include <string_view>

#include "alea/core/eval/model.h"
#include "alea/core/game/encoding.h"
#include "alea/v1/evaluation_service.pb.h"
#include "alea/v1/model_service.pb.h"

namespace alea {

// Throws `InputError` if it is malformed, or has too many fields.
void ParseRequest(std::string_view bytes, google::protobuf::Message& request);

v1::ModelInfo ToProto(const ModelInfo& info);
ModelInfo FromProto(const v1::ModelInfo& info);

void ToProto(const LeafBatch& leaves, v1::EncodedLeaves& message);
// Throws `InputError` if the counts disagree with the lists, or a count or index is too large.
LeafBatch FromProto(const v1::EncodedLeaves& message);

}  // namespace alea
