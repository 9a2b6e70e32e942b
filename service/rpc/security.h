#pragma once

// Tokens and certificates, from files and the environment. Everything here throws `InputError`.

#include <optional>
#include <string>

namespace alea {

// The user's flags. Each that is unset falls back on its ALEA_ variable.
struct SecuritySources {
  std::optional<std::string> token_file;
  std::optional<std::string> query_token_file;
  std::optional<std::string> tls_cert;
  std::optional<std::string> tls_key;
  std::optional<std::string> tls_ca;
  std::optional<std::string> tls_name;
};

struct ServerSecurity {
  // With both empty, anyone may do anything.
  std::string token;
  std::string query_token;
  // PEM. Empty for no TLS.
  std::string certificate_chain;
  std::string private_key;

  static ServerSecurity Read(const SecuritySources& sources);

  bool HasToken() const { return !token.empty() || !query_token.empty(); }
  bool HasTls() const { return !certificate_chain.empty(); }
};

struct ClientSecurity {
  // Empty for none.
  std::string token;
  bool tls = false;
  // PEM. Empty for the system's.
  std::string trusted_certificates;
  // The name to expect in the server's certificate. Empty for the address's host.
  std::string server_name;

  static ClientSecurity Read(const SecuritySources& sources = {});
};

}  // namespace alea
