#include "alea/service/http/origin_policy.h"

#include <algorithm>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// The host and the port of an origin.
std::string_view AuthorityOf(std::string_view origin) {
  const size_t slashes = origin.find("://");
  return slashes == std::string_view::npos ? "" : origin.substr(slashes + 3);
}

std::string_view WithoutPort(std::string_view authority) {
  return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

}  // namespace

std::string ParseOrigin(std::string_view text) {
  std::string origin = Lower(Trim(text));
  if (origin.ends_with('/')) origin.pop_back();
  const std::string_view authority = AuthorityOf(origin);
  if (authority.empty() || origin.starts_with(':') ||
      authority.find_first_not_of("-._:[]0123456789abcdefghijklmnopqrstuvwxyz") != origin.npos) {
    throw InputError("{} is not an origin; write one like https://example.org or {}", Quoted(text),
                     "http://localhost:8000");
  }
  if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
      (origin.starts_with("https:") && origin.ends_with(":443"))) {
    origin.resize(origin.rfind(':'));
  }
  return origin;
}

OriginPolicy::OriginPolicy(const ServerOptions& options)
    : named_(options.origins),
      has_token_(options.security.HasToken()),
      has_tls_(options.security.HasTls()),
      own_names_{"localhost", Lower(HostName()), options.http.value().host} {
  for (const std::string& origin : named_) {
    own_names_.emplace_back(WithoutPort(AuthorityOf(origin)));
  }
}

std::optional<std::string> OriginPolicy::Refusal(std::string_view host,
                                                 std::string_view origin) const {
  // A page elsewhere can point its own name at this machine, and so seem to be of our origin. It
  // cannot know the token.
  if (!has_token_ && !IsOwnHost(Lower(host))) {
    return fmt::format("without a token this server does not answer for the host {}; {}",
                       Quoted(host), "name it with --allow-origin");
  }
  const bool is_own = AuthorityOf(origin) == Lower(host) && !host.empty() &&
                      !(has_tls_ && origin.starts_with("http:"));
  if (origin.empty() || is_own || IsNamed(origin)) return std::nullopt;
  return fmt::format("pages from {} may not call this server; name them with --allow-origin",
                     Quoted(origin));
}

bool OriginPolicy::IsNamed(std::string_view origin) const {
  return std::ranges::count(named_, origin) > 0;
}

bool OriginPolicy::IsOwnHost(std::string_view host) const {
  const std::string_view name = WithoutPort(host);
  const bool is_address =
      name.starts_with('[') || name.find_first_not_of(".0123456789") == std::string_view::npos;
  return is_address || std::ranges::count(own_names_, name) > 0;
}

}  // namespace alea
