#include "alea/service/http/connect.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include <fmt/ranges.h>
#include <google/protobuf/json/json.h>
#include <nlohmann/json.hpp>

#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/wire.h"
#include "alea/service/server/admission.h"

namespace alea {

std::optional<std::string_view> CodecOf(std::string_view content_type) {
  const std::string type = Lower(Trim(content_type.substr(0, content_type.find(';'))));
  for (const std::string_view codec : {kJsonType, kProtoType}) {
    if (type == codec) return codec;
  }
  return std::nullopt;
}

void Decode(std::string_view codec, std::string_view body, google::protobuf::Message& request) {
  if (codec == kProtoType) return ParseRequest(body, request);
  // Only messages and strings take much more memory than their text.
  CheckCount("the request's fields",
             std::ranges::count(body, '{') + std::ranges::count(body, '"') / 2, kMaxRequestFields);
  const absl::Status status =
      google::protobuf::json::JsonStringToMessage(WithoutByteOrderMark(body), &request);
  if (status.ok()) return;
  throw InputError("the request is not JSON for a {}: {}", request.GetTypeName(),
                   fmt::join(Words(Prefix(status.message(), kMaxPhraseBytes)), " "));
}

std::string Encode(std::string_view codec, const google::protobuf::Message& response) {
  if (codec == kProtoType) return response.SerializeAsString();
  std::string json;
  const absl::Status status = google::protobuf::json::MessageToJsonString(response, &json);
  if (!status.ok()) throw Error("the answer cannot be written as JSON: {}", status.message());
  return json;
}

double TimeoutSeconds(std::string_view header) {
  if (header.empty()) return std::numeric_limits<double>::infinity();
  const std::optional<uint64_t> milliseconds = ParseNumber<uint64_t>(header);
  if (!milliseconds || header.size() > 10) {
    throw InputError("Connect-Timeout-Ms must be a whole number of up to 10 digits, not {}",
                     Quoted(header));
  }
  return static_cast<double>(*milliseconds) / 1000;
}

int HttpStatusOf(grpc::StatusCode code) {
  constexpr std::array<int, 17> kStatuses = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                             400, 409, 400, 501, 500, 503, 500, 401};
  return kStatuses.at(code);
}

std::string ErrorJson(const grpc::Status& status) {
  // Connect spells this one as Americans do.
  const std::string code = status.error_code() == grpc::StatusCode::CANCELLED
                               ? "canceled"
                               : Lower(StatusName(status.error_code()));
  return nlohmann::json{{"code", code}, {"message", AsUtf8(status.error_message())}}.dump();
}

}  // namespace alea
