#include "alea/service/server/free_port.h"

#include <string>

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include "alea/core/util/error.h"

namespace alea {

void RequireFreePort(const Address& address) {
  const std::string& host = address.host;
  const std::string bare = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  bool is_free = false;
  // gRPC listens on a wildcard in whichever family the machine has.
  if (::getaddrinfo(address.IsWildcard() ? "0.0.0.0" : bare.c_str(),
                    std::to_string(address.port).c_str(), &hints, &found) == 0) {
    for (const addrinfo* one = found; one != nullptr && !is_free; one = one->ai_next) {
      const int socket = ::socket(one->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
      const int yes = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
      is_free = ::bind(socket, one->ai_addr, one->ai_addrlen) == 0;
      ::close(socket);
    }
    ::freeaddrinfo(found);
  }
  if (is_free) return;
  throw Error("cannot listen on {}: the port is in use, or the host is not this machine",
              address.ToString());
}

}  // namespace alea
