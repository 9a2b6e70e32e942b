#pragma once

#include <string>
#include <string_view>

namespace alea {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:50051";

struct Address {
  std::string host;
  int port = 0;
  // The host was written as "localhost", which is then the name to expect in a certificate.
  bool localhost = false;

  // Reads "HOST:PORT", with an IPv6 host in brackets. An empty host is loopback. Throws
  // `InputError`.
  static Address Parse(std::string_view text);

  std::string ToString() const { return host + ':' + std::to_string(port); }
  bool IsLoopback() const;
  // True for the hosts that stand for every interface.
  bool IsWildcard() const { return host == "0.0.0.0" || host == "[::]"; }
};

// This machine's name.
std::string HostName();

}  // namespace alea
