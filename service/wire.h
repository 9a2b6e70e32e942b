#pragma once

// Between our types and the service's messages.

#include "alea/core/eval/model.h"
#include "alea/core/game/encoding.h"
#include "alea/v1/evaluation_service.pb.h"
#include "alea/v1/model_service.pb.h"

namespace alea {

// In either direction. Models travel in chunks, so they may be larger.
inline constexpr int kMaxMessageBytes = 16 << 20;

v1::ModelInfo ToProto(const ModelInfo& info);
ModelInfo FromProto(const v1::ModelInfo& info);

void ToProto(const LeafBatch& leaves, v1::EncodedLeaves& message);
// Throws `InputError` if the counts disagree with the lists.
LeafBatch FromProto(const v1::EncodedLeaves& message);

}  // namespace alea
