#include "alea/selfplay/records/block.h"

#include <cstring>

#include <crc32c/crc32c.h>
#include <zstd.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/wire_fields.h"

namespace alea {
namespace {

constexpr int kCompressionLevel = 1;
constexpr size_t kCheckedBytes = kBlockMagic.size() + sizeof(BlockHeader);
static_assert(kCheckedBytes + sizeof(uint32_t) == kBlockHeaderBytes);

uint32_t Crc(std::string_view bytes) { return crc32c::Crc32c(bytes.data(), bytes.size()); }

template <typename T>
void AppendRaw(const T& value, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

bool HasTooManyFields(std::string_view message) {
  const WireFields fields = CountWireFields(message, *v1::GameBatch::descriptor());
  // One of its own is the rules.
  return fields.own > kMaxBlockGames + 1 || fields.all > kMaxBlockFields;
}

}  // namespace

std::string EncodeBlock(const v1::GameBatch& batch) {
  const std::string message = batch.SerializeAsString();
  std::string payload(ZSTD_compressBound(message.size()), 0);
  if (payload.size() > kMaxBlockBytes || HasTooManyFields(message)) {
    throw Error("a block of {} bytes is over the record format's limit", message.size());
  }
  const size_t size = ZSTD_compress(payload.data(), payload.size(), message.data(), message.size(),
                                    kCompressionLevel);
  if (ZSTD_isError(size) != 0) throw Error("cannot compress games: {}", ZSTD_getErrorName(size));
  payload.resize(size);

  std::string block(kBlockMagic);
  AppendRaw(BlockHeader{kRecordFormatVersion, static_cast<uint32_t>(size),
                        static_cast<uint32_t>(message.size()), Crc(payload)},
            block);
  AppendRaw(Crc(block), block);
  return block + payload;
}

std::optional<BlockHeader> DecodeBlockHeader(std::string_view bytes) {
  if (bytes.size() < kBlockHeaderBytes || !bytes.starts_with(kBlockMagic)) return std::nullopt;
  uint32_t checksum = 0;
  std::memcpy(&checksum, &bytes[kCheckedBytes], sizeof checksum);
  if (checksum != Crc(bytes.substr(0, kCheckedBytes))) return std::nullopt;
  BlockHeader header{};
  std::memcpy(&header, &bytes[kBlockMagic.size()], sizeof header);
  return header;
}

bool DecodeBlockPayload(const BlockHeader& header, std::string_view payload, v1::GameBatch& batch) {
  if (Crc(payload) != header.payload_checksum) return false;
  std::string message(header.message_bytes, 0);
  if (ZSTD_decompress(message.data(), message.size(), payload.data(), payload.size()) !=
      message.size()) {
    return false;
  }
  if (HasTooManyFields(message)) {
    throw InputError("a block is over the limit of {} games or {} fields",
                     WithCommas(kMaxBlockGames), WithCommas(kMaxBlockFields));
  }
  // Clearing would keep the memory of the largest game that each place ever held.
  batch = {};
  return batch.ParseFromString(message);
}

}  // namespace alea
