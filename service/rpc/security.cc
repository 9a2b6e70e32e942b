#include "alea/service/rpc/security.h"

#include <algorithm>
#include <string_view>

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"

namespace alea {
namespace {

using Source = std::optional<std::string>;

constexpr size_t kMaxTokenBytes = 1024;
constexpr size_t kMaxFileBytes = size_t{4} << 20;

Source OrVariable(const Source& flag, const std::string& variable) {
  return flag ? flag : Variable(variable.c_str());
}

// Messages name where a token came from, never the token.
std::string ReadToken(const Source& flag, const std::string& variable) {
  const Source file = OrVariable(flag, variable + "_FILE");
  const Source text = file ? ReadTextFile(*file, kMaxFileBytes) : OrVariable({}, variable);
  if (!text) return "";
  const std::string_view token = Trim(*text);
  if (token.empty() || token.size() > kMaxTokenBytes ||
      !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw InputError(
        "{} must hold one token: 1 to {} ASCII characters without spaces. Make one with "
        "`openssl rand -hex 32`",
        file ? Quoted(*file) : variable, kMaxTokenBytes);
  }
  return std::string(token);
}

std::string ReadPem(const std::string& file, std::string_view label) {
  std::string pem = ReadTextFile(file, kMaxFileBytes);
  if (pem.find(fmt::format("{}-----", label)) == std::string::npos) {
    throw InputError("{} holds no {} in PEM form", Quoted(file), Lower(label));
  }
  return pem;
}

}  // namespace

ServerSecurity ServerSecurity::Read(const SecuritySources& sources) {
  ServerSecurity security{.token = ReadToken(sources.token_file, "ALEA_TOKEN"),
                          .query_token = ReadToken(sources.query_token_file, "ALEA_QUERY_TOKEN")};
  if (security.HasToken() && security.token == security.query_token) {
    throw InputError("the token that may only query must differ from the one that may submit");
  }
  const Source certificate = OrVariable(sources.tls_cert, "ALEA_TLS_CERT");
  const Source key = OrVariable(sources.tls_key, "ALEA_TLS_KEY");
  if (certificate.has_value() != key.has_value()) {
    throw InputError("TLS needs both --tls-cert and --tls-key");
  }
  if (certificate) {
    security.certificate_chain = ReadPem(*certificate, "CERTIFICATE");
    security.private_key = ReadPem(*key, "PRIVATE KEY");
  }
  return security;
}

ClientSecurity ClientSecurity::Read(const SecuritySources& sources) {
  ClientSecurity security{.token = ReadToken(sources.token_file, "ALEA_TOKEN")};
  if (security.token.empty()) {
    security.token = ReadToken(sources.query_token_file, "ALEA_QUERY_TOKEN");
  }
  const Source trusted = OrVariable(sources.tls_ca, "ALEA_TLS_CA");
  security.server_name = OrVariable(sources.tls_name, "ALEA_TLS_NAME").value_or("");
  if (!trusted && !security.server_name.empty()) {
    throw InputError("--tls-name needs --tls-ca, which is a file or `system`");
  }
  security.tls = trusted.has_value();
  if (trusted && trusted != "system") {
    security.trusted_certificates = ReadPem(*trusted, "CERTIFICATE");
  }
  return security;
}

}  // namespace alea
