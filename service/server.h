#pragma once

#include <memory>

#include "alea/service/address.h"
#include "alea/service/model_shelf.h"

namespace alea {

class GameIntake;

// The gRPC server of `alea.v1`, with the standard health check and reflection. It serves from
// construction; destruction gives the calls under way a moment to finish.
class Server {
 public:
  // Port 0 picks a free one. `models` must hold a model. Without an intake, self-play calls are
  // refused. Both must outlive the server. Throws `Error` if the address cannot be had.
  Server(const Address& address, const ModelShelf& models, GameIntake* intake);
  ~Server();

  // With the port that was picked.
  const Address& address() const { return address_; }

 private:
  struct Services;

  Address address_;
  std::unique_ptr<Services> services_;
};

}  // namespace alea
