#include "alea/selfplay/records/wire_fields.h"

#include <google/protobuf/io/coded_stream.h>

namespace alea {
namespace {

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

}  // namespace

WireFields CountWireFields(std::string_view bytes, const google::protobuf::Descriptor& type) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  WireFields fields;
  while (const uint32_t tag = input.ReadTag()) {
    ++fields.own;
    ++fields.all;
    const uint32_t wire_type = tag & 7;
    // What is left, the start or the end of a group, has no bytes of its own.
    uint64_t size = wire_type == kFixed64 ? 8 : wire_type == kFixed32 ? 4 : 0;
    if ((wire_type == kVarint || wire_type == kDelimited) && !input.ReadVarint64(&size)) break;
    if (wire_type == kVarint) continue;
    const size_t start = input.CurrentPosition();
    if (size > bytes.size() - start) break;
    input.Skip(static_cast<int>(size));
    const auto* field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
    if (wire_type == kDelimited && field != nullptr && field->message_type() != nullptr) {
      fields.all += CountWireFields(bytes.substr(start, size), *field->message_type()).all;
    }
  }
  return fields;
}

}  // namespace alea
