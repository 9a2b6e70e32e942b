#pragma once

#include <string>

#include "alea/core/util/error.h"
#include "alea/service/address.h"
#include "alea/tools/cli/command.h"

namespace alea::cli {

// --listen and --insecure, for the commands that serve.
struct ListenFlags {
  std::string address;
  bool insecure = false;

  void Declare(Flags& flags) {
    flags.Add("--listen HOST:PORT", address, "Where to serve gRPC; port 0 picks a free one");
    flags.Add("--insecure", insecure, "Allows an address beyond loopback, for a network you trust");
  }

  Address Read() const {
    Address parsed = Address::Parse(address);
    if (!parsed.IsLoopback() && !insecure) {
      throw InputError(
          "--listen {} would let anyone who reaches this machine call the server, "
          "unencrypted. Add --insecure if you trust the network",
          address);
    }
    return parsed;
  }
};

}  // namespace alea::cli
