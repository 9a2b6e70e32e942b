#pragma once

#include <string>
#include <string_view>

namespace alea {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:50051";

struct Address {
  std::string host;
  int port = 0;

  // Reads "HOST:PORT", with an IPv6 host in brackets. An empty host is loopback. Throws
  // `InputError`.
  static Address Parse(std::string_view text);

  std::string ToString() const { return host + ':' + std::to_string(port); }
  bool IsLoopback() const;
};

}  // namespace alea
