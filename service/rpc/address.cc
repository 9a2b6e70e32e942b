#include "alea/service/rpc/address.h"

#include <cstdint>

#include <unistd.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

Address Address::Parse(std::string_view text) {
  const std::string_view bare = text.substr(text.starts_with("grpc://") ? 7 : 0);
  const size_t colon = bare.rfind(':');
  const std::string host = Lower(bare.substr(0, colon));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  const char* letters =
      bracketed ? "[]:.0123456789abcdef" : "-._0123456789abcdefghijklmnopqrstuvwxyz";
  const auto port =
      colon == bare.npos ? std::nullopt : ParseNumber<uint16_t>(bare.substr(colon + 1));
  if (!port || host.find_first_not_of(letters) != std::string::npos) {
    throw InputError("{} is not an address; write HOST:PORT, such as {}", Quoted(text),
                     kDefaultAddress);
  }
  // With two addresses for one name, two servers could each take the port on one of them.
  return {host.empty() || host == "localhost" ? "127.0.0.1" : host, *port, host == "localhost"};
}

bool Address::IsLoopback() const {
  const bool numeric = host.find_first_not_of(".0123456789") == std::string::npos;
  return host == "[::1]" || (numeric && host.starts_with("127."));
}

std::string HostName() {
  char host[256] = {};
  ::gethostname(host, sizeof host - 1);
  return host;
}

}  // namespace alea
