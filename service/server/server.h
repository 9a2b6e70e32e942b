#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "alea/service/rpc/endpoint.h"
#include "alea/service/server/model_registry.h"
#include "alea/service/server/server_options.h"
#include "alea/service/server/worker_registry.h"

namespace alea {

class GameIntake;

// The gRPC server of `alea.v1`, with the standard health check and reflection, and HTTP beside
// it if that is asked for. It serves from construction. Destruction drains it: new calls are
// refused, and those under way get `Limits::drain_seconds`, after which searches answer with what
// they have.
class Server {
 public:
  // Without an intake, self-play calls are refused; with one, `models` must hold a model. Both must
  // outlive the server. Throws `Error` if an address cannot be had.
  Server(const ServerOptions& options, const ModelRegistry& models, GameIntake* intake);
  ~Server();

  // With the ports that were picked.
  const Address& address() const;
  std::optional<Address> metrics_address() const;
  std::optional<Address> http_address() const;
  std::optional<std::string> PageUrl() const;
  // For a client in this process, which may submit, and needs no certificate.
  Endpoint LocalEndpoint() const;
  std::vector<WorkerStatus> Workers() const;
  // Counts a game that the learner played itself.
  void NoteLocalGame(int plies);

 private:
  class Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace alea
