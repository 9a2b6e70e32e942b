#pragma once

#include <string_view>

#include <google/protobuf/message.h>

namespace alea {

// Throws `InputError` if `bytes` are malformed or hold more than `kMaxRequestFields`. They are
// counted first, since a field of two bytes may parse to hundreds.
void ParseRequest(std::string_view bytes, google::protobuf::Message& request);

}  // namespace alea
