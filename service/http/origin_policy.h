#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "alea/service/server/server_options.h"

namespace alea {

// As a browser sends it: "https://example.org", or with a port. Throws `InputError`.
std::string ParseOrigin(std::string_view text);

// Which web pages may call the server through their visitors' browsers.
class OriginPolicy {
 public:
  explicit OriginPolicy(const ServerOptions& options);

  // Why a request with these headers is refused, if it is. A program sends no origin.
  std::optional<std::string> Refusal(std::string_view host, std::string_view origin) const;
  bool IsNamed(std::string_view origin) const;

 private:
  bool IsOwnHost(std::string_view host) const;

  const std::vector<std::string> named_;
  const bool has_token_;
  const bool has_tls_;
  std::vector<std::string> own_names_;
};

}  // namespace alea
