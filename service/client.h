#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "alea/core/eval/model.h"
#include "alea/core/game/encoding.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/service/address.h"
#include "alea/v1/self_play_service.pb.h"

namespace alea {

// A connection to a server. Thread-safe. Calls throw `Unreachable`, `Busy`, `InputError` when the
// server refuses the request, or `Error`.
class Client {
 public:
  // `stop` cancels the calls under way, which then throw `Unreachable`.
  explicit Client(const Address& address, std::stop_token stop = {});
  ~Client();

  // The server's default model, which then stays on offer under its id.
  ModelInfo DescribeModel() const;
  // An empty id means the default of the moment.
  Model FetchModel(const std::string& id = "") const;
  void Evaluate(const LeafBatch& leaves, Predictions& predictions,
                const std::string& id = "") const;

  v1::FetchWorkResponse FetchWork(const v1::FetchWorkRequest& request) const;
  v1::SubmitGamesResponse SubmitGames(const v1::SubmitGamesRequest& request) const;

 private:
  struct Connection;

  std::unique_ptr<Connection> connection_;
};

// For `AgentContext::connect`.
std::shared_ptr<const RemoteModel> ConnectToModel(std::string_view address);

}  // namespace alea
