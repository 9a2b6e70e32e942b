#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <utility>

#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"
#include "alea/service/rpc/address.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/security.h"

namespace grpc {
class Channel;
}

namespace alea {

// Where a server is, and how to be let in.
struct Endpoint {
  // Called for each new connection. May throw `Unreachable`.
  std::function<Address()> locate;
  ClientSecurity security;
  // Set for a server in this process.
  std::shared_ptr<grpc::Channel> channel;

  static Endpoint At(const Address& address, ClientSecurity security = {}) {
    return {[address] { return address; }, std::move(security)};
  }

  // The address that a server has written to `file`, or will.
  static Endpoint InFile(const std::filesystem::path& file, ClientSecurity security = {}) {
    const auto locate = [file] {
      std::string text;
      try {
        text = Trim(ReadTextFile(file, 1024));
      } catch (const InputError& error) {
        throw Unreachable("cannot reach the server: {}", error.what());
      }
      if (text.empty()) {
        throw Unreachable("cannot reach the server: {} is empty", Quoted(file.string()));
      }
      return Address::Parse(text);
    };
    return {locate, std::move(security)};
  }
};

}  // namespace alea
