#pragma once

#include <memory>
#include <span>

#include "alea/service/server/backend.h"
#include "alea/service/server/call.h"

namespace alea {

// Carries the unary calls over HTTP, as the Connect protocol has it, and serves the files of the
// page. It serves from construction; destruction waits for the calls under way.
class HttpServer {
 public:
  // All must outlive it. Throws `Error` if the address cannot be had.
  HttpServer(const ServerOptions& options, std::span<const MethodTable> tables, Backend& backend);
  ~HttpServer();

  // Closes every connection that is still open by then.
  void HangUpAfter(double seconds);

  // With the port that was picked.
  const Address& address() const;

 private:
  class Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace alea
