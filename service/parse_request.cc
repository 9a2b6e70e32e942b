#include "alea/service/parse_request.h"

#include <cstdint>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>

#include "alea/service/limits.h"

namespace alea {
namespace {

using google::protobuf::Descriptor;

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// False if the message is malformed. It goes no deeper than the schema, in which no message holds
// itself; the groups by which unknown fields could nest are no part of proto3.
bool CountFields(std::string_view bytes, const Descriptor& type, size_t& count) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  while (const uint32_t tag = input.ReadTag()) {
    if (++count > kMaxRequestFields) {
      throw InputError("a request may hold {} fields, and this one has more", kMaxRequestFields);
    }
    const uint32_t wire_type = tag & 7;
    uint64_t number = 0;
    int size = 0;
    const bool skipped =
        (wire_type == kVarint && input.ReadVarint64(&number)) ||
        (wire_type == kFixed64 && input.Skip(8)) || (wire_type == kFixed32 && input.Skip(4)) ||
        (wire_type == kDelimited && input.ReadVarintSizeAsInt(&size) && input.Skip(size));
    if (!skipped) return false;
    const auto* field = size > 0 ? type.FindFieldByNumber(static_cast<int>(tag >> 3)) : nullptr;
    if (field == nullptr || field->message_type() == nullptr) continue;
    const std::string_view inner = bytes.substr(input.CurrentPosition() - size, size);
    if (!CountFields(inner, *field->message_type(), count)) return false;
  }
  return input.ConsumedEntireMessage();
}

}  // namespace

void ParseRequest(std::string_view bytes, google::protobuf::Message& request) {
  size_t count = 0;
  if (!CountFields(bytes, *request.GetDescriptor(), count) || !request.ParseFromString(bytes)) {
    throw InputError("the request is not a well-formed {}", request.GetTypeName());
  }
}

}  // namespace alea
