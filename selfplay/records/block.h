#pragma once

// The framing of record files, which docs/formats.md specifies. A file is nothing but blocks, and
// each block stands alone, so damage costs only the block that it touches.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "alea/v1/record.pb.h"

namespace alea {

inline constexpr std::string_view kBlockMagic = "ALEA";
inline constexpr uint32_t kRecordFormatVersion = 1;
inline constexpr size_t kBlockHeaderBytes = 24;
// Before and after compression.
inline constexpr size_t kMaxBlockBytes = size_t{32} << 20;
inline constexpr int kMaxBlockGames = 1 << 16;
// As `WireFields` counts them.
inline constexpr int kMaxBlockFields = 1 << 21;

struct BlockHeader {
  uint32_t version;
  uint32_t stored_bytes;
  uint32_t message_bytes;
  uint32_t payload_checksum;
};

// Header and payload. Throws `Error` if the batch is over the limit.
std::string EncodeBlock(const v1::GameBatch& batch);

// Nothing unless `bytes` start with a whole header that passes its checksum.
std::optional<BlockHeader> DecodeBlockHeader(std::string_view bytes);
// False if the payload is damaged. Throws `InputError` if it has too many games or fields. The
// header's sizes must be within the limit.
bool DecodeBlockPayload(const BlockHeader& header, std::string_view payload, v1::GameBatch& batch);

}  // namespace alea
