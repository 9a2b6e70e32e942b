#pragma once

// The Connect protocol's unary calls, apart from the HTTP server that carries them.

#include <optional>
#include <string>
#include <string_view>

#include <google/protobuf/message.h>
#include <grpcpp/support/status.h>

namespace alea {

inline constexpr std::string_view kJsonType = "application/json";
inline constexpr std::string_view kProtoType = "application/proto";

// One of the two above, for a Content-Type header that names it. A web page can send neither
// without its browser asking the server first.
std::optional<std::string_view> CodecOf(std::string_view content_type);

// Throws `InputError` for a body that is malformed, has too many fields, or in JSON has one that
// the message lacks.
void Decode(std::string_view codec, std::string_view body, google::protobuf::Message& request);
std::string Encode(std::string_view codec, const google::protobuf::Message& response);

// From the header Connect-Timeout-Ms, and infinite if that is empty. Throws `InputError`.
double TimeoutSeconds(std::string_view header);

int HttpStatusOf(grpc::StatusCode code);
std::string ErrorJson(const grpc::Status& status);

}  // namespace alea
