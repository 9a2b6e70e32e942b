#pragma once

#include <cstdint>
#include <string_view>

#include <google/protobuf/descriptor.h>

namespace alea {

// Two bytes of protobuf can stand for a message of hundreds, so what it would cost to parse some
// bytes must be judged before they are parsed.
struct WireFields {
  // The fields of the message itself.
  int64_t own = 0;
  // Those of all messages within it too. A packed list is one field.
  int64_t all = 0;
};

// Counts as far as `bytes` are a well-formed message of this type, which must not contain itself.
WireFields CountWireFields(std::string_view bytes, const google::protobuf::Descriptor& type);

}  // namespace alea
